"""polya dirichlet, against SciPy."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats

ROWS = [[5, 0, 1], [0, 7, 2], [3, 3, 3], [9, 1, 0], [0, 2, 8], [1, 1, 0]]
SVG = "{http://www.w3.org/2000/svg}"


def test_every_figure_equals_scipys(polya):
    facts = polya.json("dirichlet", "--alpha", "2,3,0.5", "--counts", "4,0,1", "--level", 0.9)
    assert facts["prior"]["mode"] is None
    assert facts["posterior"]["mode"] == pytest.approx([5 / 7.5, 2 / 7.5, 0.5 / 7.5])
    assert facts["observed"]["mle"] == [0.8, 0, 0.2]
    assert facts["observed"]["predictive"] == pytest.approx(stats.dirichlet([6, 3, 1.5]).mean())
    interval = facts["posterior"]["low"][0], facts["posterior"]["high"][0]
    assert interval == pytest.approx(stats.beta(6, 4.5).interval(0.9))
    expected = stats.dirichlet_multinomial([2, 3, 0.5], 5).logpmf([4, 0, 1])
    assert facts["log_p_counts"] == pytest.approx(expected)
    assert facts["log_p_sequence"] == pytest.approx(expected - np.log(5))


def test_the_text_gives_both_forms_of_the_probability(polya):
    text = polya("dirichlet", "--alpha", 1, "--counts", "2 1").stdout
    sequence, counts = (line for line in text.splitlines() if line.startswith("Polya"))
    assert "sequence" in sequence and sequence.endswith("p = 0.08333")
    assert "any order" in counts and counts.endswith("p = 0.25")


def test_draws_come_from_the_posterior_and_follow_the_seed(polya):
    command = "dirichlet", "--alpha", 0.5, "--counts", "3,0,1", "--draws", 2000
    text = polya(*command).stdout
    draws = np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1)
    assert stats.kstest(draws[:, 0], stats.beta(3.5, 2).cdf).pvalue > 1e-3
    assert text == polya(*command).stdout != polya(*command, "--seed", 2).stdout


@pytest.mark.parametrize(
    ("opening", "line"),
    [
        ("", "{1},{2},{3}\n"),
        ("", "  {1}   {2} {3}\n\n"),
        ("", "{1:e} {2:e} {3:e}\n"),
        ("\ufeffred;green;blue\r\n", "{1};{2};{3}\r\n;;\r\n"),
        ("Marbles in 2020,,\n\nred,green,blue\n", '"{1}", {2}, {3},\n'),
        (",0,1,2\n", "{0},{1},{2},{3}\n"),
        ("ID\tred\tgreen\tblue\n", "{0}\t{1}\t{2}\t{3}\n"),
        ("", '"urn, no. {0}",{1},{2},{3}\n'),
    ],
)
def test_a_fit_is_the_same_however_the_table_was_saved(polya, tmp_path, opening, line):
    table = tmp_path / "counts.csv"
    lines = (line.format(number, *row) for number, row in enumerate(ROWS))
    table.write_bytes((opening + "".join(lines)).encode())
    facts = polya.json("dirichlet", "--fit", table)
    assert facts["fit"]["rows"] == len(ROWS)
    assert facts["prior"]["alpha"] == pytest.approx([0.66162117, 0.69403421, 0.58036469])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1,2\n3,4,5\n", "3 counts"),
        ("1,x\n3,4\n", "'x'"),
        ("1,2\n0.5,4\n", "'0.5'"),
        ("", "no rows"),
    ],
)
def test_a_bad_table_is_refused(polya, content, message):
    assert message in polya.fails("dirichlet", "--fit", "-", input=content)


def test_no_output_replaces_the_table(polya, tmp_path):
    table = tmp_path / "counts.csv"
    table.write_text("5,1\n0,7\n")
    polya.fails("dirichlet", "--fit", table, "--svg", table)
    polya.fails("dirichlet", "--fit", table, "-o", table)
    assert table.read_text() == "5,1\n0,7\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "--alpha or --fit"),
        ("--alpha 1", "-k"),
        ("--alpha 1,two", "1,two"),
        ("--alpha 1,0", "positive"),
        ("--alpha 1,2 -k 3", "2 values"),
        ("--alpha 1,2 --counts 1,2,3", "expected 2"),
        ("--alpha 1,2 --level 95", "0.95"),
        ("--alpha 1 -k 4 --svg out.svg", "two or three"),
        ("--alpha 1,2 --svg out.svg -o ./out.svg", "different files"),
    ],
)
def test_bad_options_are_named_and_leave_no_file(polya, tmp_path, options, message):
    assert message in polya.fails("dirichlet", *options.split(), cwd=tmp_path)
    assert not list(tmp_path.iterdir())


def polygons(path):
    parts = path.get("d").split("M")[1:]
    return [np.array(part.split(), dtype=float).reshape(-1, 2) for part in parts]


def area(polygon):
    x, y = polygon.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


@pytest.mark.parametrize("alpha", [[4, 2, 7], [0.3, 0.5, 0.4], [2, 0.6, 3], [1, 1, 1], [90, 60, 5]])
def test_each_contour_encloses_the_area_where_the_density_reaches_it(polya, tmp_path, alpha):
    polya("dirichlet", "--alpha", ",".join(map(str, alpha)), "--svg", tmp_path / "out.svg")
    paths = ElementTree.parse(tmp_path / "out.svg").findall(f"{SVG}path")
    whole, *regions, _outline = (sum(map(area, polygons(path))) for path in paths)
    points = np.random.default_rng(1).dirichlet([1, 1, 1], 100_000)
    density = stats.dirichlet(alpha).pdf(points.T) / 2
    expected = [np.mean(density >= 2.0**power - 1e-9) for power in range(-3, 5)]
    assert np.array(regions) / whole == pytest.approx(expected, abs=0.006)


def test_two_components_are_drawn_as_beta_curves(polya, tmp_path):
    polya("dirichlet", "--alpha", "2,2", "--counts", "7,2", "--svg", tmp_path / "out.svg")
    svg = ElementTree.parse(tmp_path / "out.svg")
    assert svg.findtext(f"{SVG}title") == "Prior: Beta(2, 2); Posterior: Beta(9, 4)"
    axes, _prior, posterior = (polygons(path)[0] for path in svg.findall(f"{SVG}path"))
    x, y = ((posterior - axes[1]) / (axes[0] + axes[2] - 2 * axes[1])).T
    assert 5 * y == pytest.approx(stats.beta(9, 4).pdf(x), abs=0.01)
