"""Edge lists as spreadsheets, NetworkX and contests write them."""

import networkx as nx
import pytest

import fewest


@pytest.fixture
def load(tmp_path):
    def loaded(text, encoding="utf-8"):
        (tmp_path / "edges").write_text(text, encoding, newline="")
        return fewest.load(f"token-swap:{tmp_path / 'edges'}")

    return loaded


def swaps(puzzle):
    return sorted(step.name.removeprefix("swap@") for step in puzzle.neighbors(puzzle.symbols))


@pytest.mark.parametrize(
    "text",
    [
        "1 2\n2 3\n",
        "from,to\r\n1,2\r\n2,3\r\n",
        "a;b\n1;2\n\n2;3",
        "[[1, 2], [2, 3]]",
        "edges = [\n  (1, 2),\n  (2, 3),\n]\n",
        "[(1, 2, {'weight': 4}), (2, 3, {})]",
        "(1, 2) (2, 3)",
        "# path\n1\t2\n2-3 # last\n",
        "1 -- 2;\n2 -- 3;\n",
        "1 2 {'weight': 1, 'colour': 'red'}\n2 3 {}\n",
        "1 2 0.5\n2 3 1.5\n",
        "from to weight\n1 2 7\n2 3 9\n",
        "1,2,7\n2,3,9\n",
        "1E+00,2\n2,3.00E+00\n",
        "1,2,a road\n2,3,\n",
        "1.0,2.0,\n2.0,3.0,\n,,\n",
        ",source,target,weight\n0,1,2,7\n1,2,3,9\n",
        "Remarks;Target;Source\nnear;2;1\n;3;2\n",
        'sep=;\n"1";"2"\n"2";"3"\n',
        "My graph\n\nfrom,to\n1,2\n2,3\n",
        "Exported,2020-01-01\nValues,\nfrom,to\n1,2\n2,3\n",
        "```csv\n1,2\n2,3\n```\n",
        "2\n1 2\n2 3\n",
        "3 2\n1 2\n2 3\n",
    ],
)
def test_spellings_of_a_path(load, text):
    assert swaps(load(text)) == ["1-2", "2-3"]


@pytest.mark.parametrize(
    "text",
    [
        "New York,Boston\nBoston,Salem\n",
        "City A,City B,Miles\nNew York,Boston,215\nBoston,Salem,16\n",
        "Here\tThere\tMiles\nNew York\tBoston\t215\nBoston\tSalem\t16\n",
        '"New York" Boston\nBoston Salem\n',
        "[('New York', 'Boston'), ('Boston', 'Salem')]",
    ],
)
@pytest.mark.parametrize(
    "start", ["Boston, New York, Salem", "Boston New_York Salem", ["Boston", "New York", "Salem"]]
)
def test_a_name_with_a_space(load, text, start):
    assert fewest.solve(load(text), start).moves == ["swap@New_York-Boston"]


@pytest.mark.parametrize("write", ["\n".join, None])
def test_tuples_as_networkx_writes_them(load, write):
    graph = nx.grid_2d_graph(2, 3)
    puzzle = load(write(nx.generate_edgelist(graph)) if write else str(list(graph.edges)))
    assert swaps(puzzle) == sorted("{}_{}-{}_{}".format(*a, *b) for a, b in graph.edges)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Z\u00fcrich,Gen\u00e8ve\nGen\u00e8ve,Bern\n", "cp1252"),
        ("Z\u00fcrich,Gen\u00e8ve\nGene\u0300ve,Bern\n", "utf-8"),
    ],
)
def test_accents(load, text, encoding):
    assert swaps(load(text, encoding)) == ["Gen\u00e8ve-Bern", "Z\u00fcrich-Gen\u00e8ve"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,2\n,3\n", "line 2: .*lacks an end"),
        ("1,2\n3,\n", "line 2: .*lacks an end"),
        ("1 2\n2 3 9\n", "line 2: an edge is two names"),
        ("1 2\n2 2\n", "line 2: .*to itself"),
        ("1,2\n2,#REF!\n", "line 2: #REF!"),
        ("1 2\n2 3\n3 NaN\n", "line 3: 'NaN' may be no site"),
        ("My graph\na b\nb c\n", "line 1: 'My' may be no site"),
        ("4 3\n0 1\n1 2\n2 3\n", "line 1: '4 3' may be a count"),
        ("1,2,3\n2,1,3\n3,1,2\n", "line 1: an edge is two names"),
        ("a,b,c\nb,c,d\n", "line 1: an edge is two names"),
        ("0,a,b\n1,b,c\n", "line 1: an edge is two names"),
        ("0,a,b\n1,a,c\n", "line 1: an edge is two names"),
        ("(1, 2) (1, 3)\n(1, 3) (2, 3)\n", "line 1: .*sites are tuples"),
        ('{"1": [2, 3], "2": [3, 4]}', "no edges"),
        ("[(1, 2),\n (2, 3)", "line 1: a bracket is not closed"),
        ('a,"b\nb,c\n', "line 1: a quotation mark"),
        ("a b,c\nc,a/b\n", "line 2: .*both be called a_b"),
        ("from,to\n", "no edges"),
        ("hub,a\nHub.,b\n", "line 2: 'Hub.' may be 'hub'"),
    ],
)
def test_what_could_be_another_graph_is_refused(load, text, cause):
    with pytest.raises(fewest.FewestError, match=cause):
        load(text)


@pytest.mark.parametrize("text", ["1 2\n2 3\n3 exit\nexit\n", "hub 1\nhub 2\nhub 3\n"])
def test_a_word_among_numbers_is_a_site_if_it_is_named_twice(load, text):
    assert len(swaps(load(text))) == 3
