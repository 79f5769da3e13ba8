"""Reading a file in chunks gives the same documents and errors as reading it at once."""

import json
import os
import threading

import pytest

import corefsieve
from corefsieve.formats import InputChunk, read_chunk, reading
from corefsieve.utils import files
from corpus import document
from test_formats import CONLL
from test_properties import mutate_text

# Under this declaration, an entity's id is the second field.
CONLLU_WITH_DECLARATION = "# global.Entity = etype-eid\n" + "".join(map(document, range(6))).replace("(e", "(thing-é")
TEXTS = {
    "conllu": CONLLU_WITH_DECLARATION.replace("Entity=e", "Entity=é"),
    "conll": CONLL * 5,
    "jsonl": "".join(json.dumps({"text": f"Zoë {number}"}, ensure_ascii=False) + "\n" for number in range(30)),
}


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(files, "BLOCK_BYTES", 331)
    monkeypatch.setattr(reading, "CHUNK_CHARACTERS", 40)


def collect_results(read):
    """Call `read` with an error handler, and return the serialized documents and the error messages."""
    errors = []
    return [result.to_dict() for result in read(errors.append)], list(map(str, errors))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("format", TEXTS)
def test_chunked_read_yields_same_documents_and_errors_as_single_chunk(small_chunks, tmp_path, format, newline):
    file = tmp_path / f"in.{format}"
    for seed, text in enumerate([TEXTS[format], *(mutate_text(TEXTS[format], seed) for seed in range(40))]):
        if "\0" in text or text.startswith("\ufeff"):
            continue
        file.write_bytes((text := text.replace("\n", newline)).encode())
        expected = collect_results(
            lambda on_error, text=text: read_chunk(InputChunk(format, text, str(file), "in"), on_error)
        )
        assert collect_results(lambda on_error: corefsieve.read(file, on_error=on_error)) == expected
        if not seed:
            documents, errors = expected
            assert len(documents) >= 5 and not errors
            assert len(list(reading.iter_file_chunks(file, None, "utf-8"))) >= 4


def test_read_yields_documents_before_end_of_file(small_chunks, tmp_path):
    os.mkfifo(pipe := tmp_path / "endless.jsonl")
    first_document_read, was_read_before_close = threading.Event(), []

    def write_pipe():
        with pipe.open("w", encoding="utf-8") as stream:
            print(TEXTS["jsonl"], file=stream, flush=True)
            was_read_before_close.append(first_document_read.wait(20))

    (writer_thread := threading.Thread(target=write_pipe)).start()
    documents = corefsieve.read(pipe)
    assert next(documents).text == "Zoë 0"
    first_document_read.set()
    assert len(list(documents)) == 29
    writer_thread.join()
    assert was_read_before_close == [True]


@pytest.mark.parametrize("is_pipe", [False, True])
def test_late_decoding_error_rejects_file_but_truncates_pipe(small_chunks, tmp_path, is_pipe):
    file, data = tmp_path / "in.jsonl", TEXTS["jsonl"].encode() + b'{"text": "caf\xe9"}\n'
    if is_pipe:
        os.mkfifo(file)
        threading.Thread(target=file.write_bytes, args=(data,)).start()
    else:
        file.write_bytes(data)
    documents, (error,) = collect_results(lambda on_error: corefsieve.read(file, on_error=on_error))
    assert error.startswith(f"{file}:31: this is not UTF-8")
    assert bool(documents) == is_pipe == error.endswith(f"(nothing from line {len(documents) + 1} on was read)")
