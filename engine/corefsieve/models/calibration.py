"""Read and write `learned/confidence.yaml`, which holds the measured confidence of each rule."""

import math
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import yaml

from corefsieve.packs.layers import WITHOUT_CLASSIFIERS_KEY
from corefsieve.packs.migrations import Rename, apply_renames
from corefsieve.packs.nodes import MappingNode, read_yaml
from corefsieve.packs.pack import Pack
from corefsieve.utils.files import write_atomically

FORMAT_VERSION = 1
CONFIDENCE_PATH = "learned/confidence.yaml"
_FILE_HEADER = """\
# Written by `corefsieve tune`: how often each rule's links are right. A classifier's rule also has a slope. Its link's
# log odds are those of that figure, plus the slope times those of the classifier's own probability.
"""


class CalibrationCurve(NamedTuple):
    """A link's log odds are `intercept`, plus `slope` times its classifier's log odds if it has a classifier."""

    intercept: float
    slope: float = 0.0


type Calibration = Mapping[str, CalibrationCurve]
"""By `sieve/rule`."""


def load_calibration(pack: Pack, classifiers: bool = True) -> Calibration:
    """Return the calibration of `pack`, or of its nearest ancestor that has one. It is empty if none has.

    The file has a section for runs with classifiers and one for runs without, and `classifiers` selects which takes
    precedence. A sieve that a classifier replaces appears only in the second.

    Raises:
        PackError: The file is invalid.
    """
    default_curves, rule_only_curves = _read_sections(pack)
    return {**rule_only_curves, **default_curves} if classifiers else {**default_curves, **rule_only_curves}


def save_calibration(pack: Pack, calibration: Calibration, classifiers: bool) -> None:
    """Store `calibration` in the section for runs with or without `classifiers`, and keep the other section."""
    default_curves, rule_only_curves = _read_sections(pack)
    if not any(curve.slope for curve in (*default_curves.values(), *calibration.values())):
        # No rule has a classifier, so one section is enough.
        default_curves, rule_only_curves = calibration, {}
    elif classifiers:
        if not rule_only_curves:
            rule_only_curves = {path: curve for path, curve in default_curves.items() if not curve.slope}
        default_curves = calibration
    else:
        rule_only_curves = calibration
    contents = {
        "format": FORMAT_VERSION,
        "rules": _serialize_calibration(default_curves),
        **({WITHOUT_CLASSIFIERS_KEY: _serialize_calibration(rule_only_curves)} if rule_only_curves else {}),
    }
    (pack.directory / CONFIDENCE_PATH).parent.mkdir(exist_ok=True)
    text = yaml.safe_dump(contents, sort_keys=False, allow_unicode=True, default_flow_style=None)
    write_atomically([_FILE_HEADER, text], pack.directory / CONFIDENCE_PATH)


def _serialize_calibration(calibration: Calibration) -> dict[str, dict[str, float]]:
    return {
        path: {
            "right": min(max(round(1 / (1 + math.exp(-intercept)), 3), 0.001), 0.999),
            **({"slope": slope} if slope else {}),
        }
        for path, (intercept, slope) in calibration.items()
    }


def _read_sections(pack: Pack) -> tuple[Calibration, Calibration]:
    """Return the stored curves for runs with classifiers, and those for runs without."""
    if not (files := pack.find_inherited_files(CONFIDENCE_PATH)):
        return {}, {}
    root = read_yaml(files[-1]).as_mapping("format", "rules", WITHOUT_CLASSIFIERS_KEY)
    if (version := root["format"].as_integer()) != FORMAT_VERSION:
        raise root["format"].make_error(f"this is format {version}, and this corefsieve reads format {FORMAT_VERSION}")
    update_path = partial(apply_renames, Rename.update_short_path, pack.list_renames(files[-1].parent.parent))
    default_curves, rule_only_curves = (
        {update_path(path): _parse_curve(node.as_mapping("right", "slope")) for path, node in root.get_mapping(section)}
        for section in ("rules", WITHOUT_CLASSIFIERS_KEY)
    )
    return default_curves, rule_only_curves


def _parse_curve(node: MappingNode) -> CalibrationCurve:
    if not 0 < (precision := node["right"].as_number()) < 1:
        raise node["right"].make_error(f"'right' must be between 0 and 1, exclusive, got {precision:g}")
    slope = node["slope"].as_number() if "slope" in node else 0.0
    return CalibrationCurve(intercept=math.log(precision / (1 - precision)), slope=slope)
