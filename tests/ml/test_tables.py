import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.tables import BadFile, read_rows

TEXTS = st.lists(st.text(st.characters(codec="utf-8")), max_size=4)


@given(TEXTS, st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-8-sig"]))
def test_whatever_a_csv_writer_saved_is_read_back(tmp_path, texts, delimiter, encoding):
    with (tmp_path / "rows.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])

    assert [row["text"] for _, row in read_rows(tmp_path / "rows.csv")] == texts


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "text\ncafé\n".encode("cp1252"), "UTF-8"),
        ("a.csv", b"text,Text\na,b\n", "twice"),
        ("a.csv.gz", b"text\n", "gzip"),
        ("a.jsonl", b'{"text": "a"}\n[1]\n', "line 2"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)

    with pytest.raises(BadFile, match=cause):
        list(read_rows(tmp_path / name))
