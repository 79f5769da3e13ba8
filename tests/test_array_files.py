"""Reading and writing a pack's `.npz` files, and the errors for invalid ones."""

import io

import numpy as np
import pytest

import corefsieve
from corefsieve.models.classifier_file import MODELS_PATH
from corefsieve.models.table_file import TABLES_PATH
from corefsieve.utils.array_files import open_versioned_array_file, write_versioned_array_file
from helpers import write_pack

LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"0" * 64 + b"\nsize 12345\n"


def serialize_arrays(save, *arrays, **named_arrays):
    stream = io.BytesIO()
    save(stream, *arrays, **named_arrays)
    return stream.getvalue()


def read_values(path, version=1):
    with open_versioned_array_file(path, version=version, description="values", hint="retrain") as (header, arrays):
        return header, arrays["values"].tolist()


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "learned/values.npz"
    write_versioned_array_file(path, {"name": "é"}, {"values": np.arange(3)}, version=1)
    return path


def test_header_and_arrays_round_trip(path):
    assert read_values(path) == ({"format": 1, "name": "é"}, [0, 1, 2])


def test_other_format_version_is_rejected(path):
    with pytest.raises(corefsieve.PackError, match=r"have format 1, and this corefsieve reads format 2\); retrain"):
        read_values(path, version=2)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        pytest.param(LFS_POINTER, "git lfs pull", id="lfs-pointer"),
        pytest.param(b"", "damaged", id="empty"),
        pytest.param(b"plain text", "damaged", id="text"),
        pytest.param(serialize_arrays(np.save, np.arange(3)), "not an .npz", id="npy"),
        pytest.param(serialize_arrays(np.savez, header=np.array([None])), "plain arrays", id="object-array"),
        pytest.param(serialize_arrays(np.savez, values=np.arange(3)), "'header' is missing", id="no-header"),
    ],
)
def test_invalid_file_raises_pack_error_without_pickle_advice(path, content, reason):
    path.write_bytes(content)
    with pytest.raises(corefsieve.PackError, match=reason) as caught:
        read_values(path)
    assert caught.value.location.file == str(path)
    assert "pickle" not in caught.value.message


def test_corrupted_byte_raises_pack_error_or_leaves_contents_intact(path):
    content, expected = path.read_bytes(), read_values(path)
    for index, byte in enumerate(content):
        path.write_bytes(content[:index] + bytes([byte ^ 0xFF]) + content[index + 1 :])
        try:
            assert read_values(path) == expected
        except corefsieve.PackError as error:
            assert "pickle" not in error.message


@pytest.mark.parametrize("relative_path", [MODELS_PATH, TABLES_PATH])
def test_load_reports_lfs_pointer_in_learned_directory(tmp_path, relative_path):
    write_pack(tmp_path, "en")
    (tmp_path / relative_path).parent.mkdir()
    (tmp_path / relative_path).write_bytes(LFS_POINTER)
    with pytest.raises(corefsieve.PackError, match=f"{relative_path}: .*Git LFS pointer"):
        corefsieve.load(tmp_path)
