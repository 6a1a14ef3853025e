"""Somebody's own classifier in pictures, commands and notebooks. No link or file can name code or a path."""

import base64
import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_array_equal
from PIL import Image
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import nnlab
from nnlab import InputError, KNNClassifier, Scene
from nnlab.app.kept_work import PieceNames
from nnlab.app.visit import Visit
from nnlab.cli import main
from nnlab.kernels.jit import COMPILING
from nnlab.lessons.reading import read_lesson
from nnlab.rules.catalogue import OFFERED
from nnlab.rules.own_files import offer_rules_in
from nnlab.scene import storage
from nnlab.views.catalogue import draw
from nnlab.views.common.context import RenderOptions
from tests.samples import AWKWARD_LABELS, OWN_RULES, NearestByHand, mixed_table, overlapping

X, y, _ = overlapping(sizes=(30, 25))
FRAME = pd.DataFrame(X, columns=["$a$", "b"])
SMALL = RenderOptions(map_sizes={"map": (60, 60), "one of several": (60, 60)})
MOONS = {"name": "moons", "n_per_class": 15}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("mine.py").write_text(OWN_RULES)
    FRAME.assign(kind=np.array(["u", "v"])[y]).to_csv("train.csv", index=False)
    yield
    OFFERED.clear()


def words_of(picture):
    return " ".join(text.text for part in picture.parts() for text in part.heading)


def test_a_pipeline_has_a_map_that_is_its_predictions():
    model = make_pipeline(StandardScaler(), SVC()).fit(FRAME, np.array(["u", "v"])[y])
    drawn = nnlab.decision_map(model, (-3, 3), (-2, 2), (150, 200))
    pixels = pd.DataFrame(np.stack(np.meshgrid(drawn.x, drawn.y), axis=-1).reshape(-1, 2), columns=FRAME.columns)
    assert_array_equal(drawn.classes[drawn.winner].ravel(), model.predict(pixels))
    assert_array_equal(nnlab.decision_map(FrozenEstimator(model), (-3, 3), (-2, 2), (150, 200)).winner, drawn.winner)


def test_a_rule_without_an_explanation_gets_its_map_and_errors():
    own, ours = (Scene(data=MOONS, rule=rule, query={"x": 1, "y": 0}) for rule in (NearestByHand(7), "knn"))
    ours = ours.updated({"settings.n_neighbors": 7})
    assert_array_equal(*(draw(scene, SMALL).maps[0].layers[0].codes for scene in (own, ours)))
    assert nnlab.error_curve(own).expected[0] == nnlab.error_curve(ours).set_index("value").expected[7]
    assert "does not say why" in words_of(draw(own.updated({"show.margin": True}), SMALL))


def test_side_by_side_takes_classifiers_and_ours_still_explain():
    compared = {"mine": NearestByHand(), "ours": KNNClassifier()}
    scene = Scene(data=MOONS, page="side_by_side", compared=compared, settings={"n_neighbors": 3})
    assert "They disagree on 0.0%" in words_of(draw(scene, SMALL))
    assert "mine, k = 3" in words_of(draw(scene, SMALL))
    assert "of the 3 nearest" in words_of(draw(Scene(data=MOONS, rule=KNNClassifier(3), query={}), SMALL))


def test_two_classifiers_of_one_name_share_no_map():
    first, second = (draw(Scene(data=MOONS, compared=["knn", "hc"], rule=own), SMALL) for own in _namesakes())
    assert (first.maps[0].layers[0].codes != second.maps[0].layers[0].codes).any()


def _namesakes():
    return [make_pipeline(StandardScaler(with_std=scales), NearestByHand(1)) for scales in (True, False)]


def test_a_scene_takes_a_dataset_a_frame_or_a_path():
    data = nnlab.read_table("train.csv")
    scenes = [Scene(data=source) for source in (data, "train.csv", Path("train.csv"))]
    assert scenes[0] == scenes[1] == scenes[2] == storage.from_file(storage.to_file(Scene(data)))
    assert Scene(data=data.to_frame()).data.table.values == scenes[0].data.table.values
    assert Scene(data="wine") == Scene(data={"name": "wine"})
    assert Scene(nnlab.make_dataset("moons"), handling={"test_share": 0}).handling.scale == "none"


def test_nothing_that_a_visitor_sends_opens_a_path_or_runs_code():
    Path("mine.py").write_text("open('ran', 'w')")
    for fields in ({"data": "train.csv"}, {"rule": "mine.py"}, {"compared": ["knn", "mine.py"]}):
        with pytest.raises(InputError):
            storage.from_file(json.dumps({"version": 1, **fields}).encode())
        with pytest.raises(InputError):
            Scene().updated(fields)
    with pytest.raises(InputError, match="data"):
        read_lesson(b'version = 1\ntitle = "t"\n[[steps]]\ntext = "t"\nscene.data = "train.csv"')
    assert not Path("ran").exists()


def test_a_scene_says_that_its_rule_is_not_there_and_kept_work_comes_back():
    assert offer_rules_in(Path("mine.py")) == ["my_svm", "Closest"]
    visit = Visit()
    visit.go(Scene(data="train.csv", rule="Closest", compared=["closest:k=3", "knn"]))
    stored = storage.to_file(visit.scene)
    assert storage.from_file(stored) == visit.scene
    pieces = {name: write() for name, write in PieceNames().pack(visit).items()}

    OFFERED.clear()
    with pytest.raises(InputError, match=r"no rule called 'Closest' here.*--rules"):
        storage.from_file(stored)
    later = Visit()
    PieceNames().restore(later, pieces, visit.work_id)
    assert later.scene.data == visit.scene.data


def test_the_commands_take_a_file_of_rules(capsys):
    def run(line):
        OFFERED.clear()
        return main(line.split())

    assert run("compare train.csv iris --rules mine.py,knn -o errors.tsv") == 0
    assert set(pd.read_csv("errors.tsv", sep="\t").rule) == {"my_svm", "Closest", "knn"}
    assert run("--rules mine.py compare train.csv iris --rules closest,knn:k=1 -o table.tex") == 0
    assert r"& Closest & 1-NN \\" in Path("table.tex").read_text()
    assert run("map train.csv --rules mine.py --rule closest -k 3 --preset column -o map.svg") == 0
    assert "Closest, k = 3" in Path("map.svg").read_text(encoding="utf-8")
    assert run("predict train.csv train.csv --rules mine.py --rule closest -k 1 -o labels.csv") == 0
    assert pd.read_csv("labels.csv").eval("kind == prediction").all()

    Path("broken.py").write_text("import numpy\nnumpy.nothing")
    Path("empty.py").touch()
    for line, cause in [
        ("map moons --rules mine.py -o map.png", "--rule: my_svm, Closest"),
        ("map moons --rule closest -o map.png", "--rule must be one of"),
        ("compare iris --rules broken.py", "broken.py, line 2: AttributeError"),
        ("--rules empty.py", "holds no classifier"),
        ("--rules nowhere.py", "no such file"),
        ("compare iris -o errors.docx", "cannot be written as .docx"),
    ]:
        capsys.readouterr()
        assert run(line) == 1
        assert cause in capsys.readouterr().err


@pytest.mark.parametrize(("suffix", "read"), [(".xlsx", pd.read_excel), (".parquet", pd.read_parquet)])
def test_a_comparison_follows_its_ending(suffix, read):
    assert main(["compare", "train.csv", "--rules", "knn", "-o", f"errors{suffix}"]) == 0
    assert read(f"errors{suffix}").error[0] == pytest.approx(nnlab.compare(X, y, "knn").error[0])


def test_plot_map_colours_the_callers_axes_as_the_classifier_predicts():
    figure = Figure()
    left, right = figure.subplots(1, 2)
    right.set(xlim=(-9, 9), ylim=(-9, 9))
    rows = pd.DataFrame([[-1.0, 0], [1, 0], [0, 20]], columns=FRAME.columns)
    assert nnlab.plot_map(SVC(kernel="linear", C=99), rows[:2], ["_low", "$5-$9"], ax=right) is right
    assert (right.get_xlim(), right.get_xlabel(), left.has_data()) == ((-9, 9), "$a$", False)
    assert [text.get_text() for text in right.get_legend().get_texts()] == ["$5-$9", "_low"]
    figure.savefig("map.png")
    image = Image.open("map.png").convert("RGB")
    blueness = []
    for place in ((-6, -6), (6, -6)):
        across, up = right.transData.transform(place)
        red, _, blue = image.getpixel((int(across), image.height - int(up)))
        blueness.append(blue > red)
    assert blueness == [False, True]  # The first class in the legend is blue.


def test_plot_ranks_joins_the_rules_that_do_not_differ():
    table = pd.DataFrame({"data": np.arange(30) // 3, "rule": ["ANN", "$b$", "c"] * 10, "error": [0.1, 0.2, 0.3] * 10})
    axes = nnlab.plot_ranks(table, ax=Figure().subplots())
    assert [text.get_text() for text in axes.texts] == ["ANN  1.00", "$b$  2.00", "c  3.00"]
    assert "critical difference 1.05" in axes.get_title()
    bars = [patch.get_path().vertices[:, 0].round().tolist() for patch in axes.patches[1:]]
    assert bars == [[1, 2], [2, 3]]

    undecided = nnlab.plot_ranks(nnlab.friedman(table)._replace(p=0.06), ax=Figure().subplots())
    assert [patch.get_path().vertices[:, 0].round().tolist() for patch in undecided.patches[1:]] == [[1, 3]]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: nnlab.decision_map(SVC(), (0, 1), (0, 1)), "not fitted"),
        (lambda: nnlab.plot_map(SVC(), np.tile(X, 2), y), "two numeric features"),
        (lambda: nnlab.plot_map(SVC().fit(FRAME, y), FRAME.iloc[:, ::-1], y), "in that order"),
        (lambda: nnlab.plot_map("knn", X, y, ax="here"), "Axes"),
        (lambda: nnlab.plot_ranks(nnlab.compare(X, y)), "columns data"),
        (lambda: nnlab.to_latex(nnlab.sweep_k(X, y, "knn")), "several values of k"),
        (lambda: nnlab.explore(X), "labels"),
        (lambda: nnlab.explore(X, y[1:]), "each label"),
        (lambda: nnlab.explore(X, y, rules=["nn"]), "no rule called"),
        (lambda: Scene(data="nowhere.csv"), "nowhere.csv"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_scenes_maps_and_datasets_are_pictures_in_a_notebook():
    labels = np.array(AWKWARD_LABELS[:2])[y]
    data = nnlab.Dataset(X, labels, ["a", "b"], name="<b>")
    for shown in (data, Scene(data), nnlab.decision_map(KNNClassifier().fit(X, labels), (-2, 2), (-2, 2))):
        page = shown._repr_html_()
        assert "<b>" not in page
        image = Image.open(io.BytesIO(base64.b64decode(page.split("base64,")[1].split('"')[0]))).convert("RGB")
        assert (0, 114, 178) in {colour for _, colour in image.getcolors(2**24)}  # The first class's.
    assert "cannot be drawn" in Scene(data={"name": "canvas"})._repr_html_()


def test_a_rules_own_settings_last_only_while_it_is_chosen():
    frame, _, labels = mixed_table()
    widget = nnlab.explore(frame, labels, ["knn:k=1:p=1", "mapnn"])
    assert widget.titles == ["Side by side", "KNN, k = 1, p = 1", "MAPNN"]
    for number, expected in ((1, (1, "minkowski")), (2, (5, "euclidean"))):
        assert widget._carry_out({"type": "choose", "number": number}) == ""
        assert (widget.scene.settings.n_neighbors, widget.scene.settings.metric) == expected


def test_only_the_first_call_says_that_it_is_compiling(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    call = "import nnlab; nnlab.TBCClassifier().fit([[0], [1], [5], [7]], list('aabb')).predict([[2]])"
    said = [subprocess.run([sys.executable, "-c", call], capture_output=True, text=True).stderr for _ in range(2)]
    assert said == [COMPILING + "\n", ""]


def test_the_example_notebook_runs(monkeypatch):
    import nbclient
    import nbformat

    monkeypatch.delenv("MPLBACKEND", raising=False)  # Streamlit sets it, and the kernel would then show no figure.
    notebook = nbformat.read(Path(__file__).parents[1] / "docs" / "your_own_rule.ipynb", as_version=4)
    nbclient.execute(notebook, timeout=300)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 2
    assert "Mean rank" in "".join(output.get("text", "") for output in outputs)
