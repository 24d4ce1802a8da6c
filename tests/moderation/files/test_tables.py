import csv
import gzip
import zipfile
from contextlib import suppress
from datetime import UTC, datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moderation.files.cells import parse_count, parse_label, parse_time
from moderation.files.tables import BadFile, read_rows

TEXTS = st.lists(st.text(st.characters(codec="utf-8")), max_size=4)


@given(TEXTS, st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_whatever_a_csv_writer_saved_is_read_back(tmp_path, texts, delimiter, encoding):
    with (tmp_path / "rows.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])

    assert [row["text"] for _, row in read_rows(tmp_path / "rows.csv")] == texts


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xlsx", b"text\n", "zip"),
        ("a.csv", b"text,Text\na,b\n", "twice"),
        ("a.csv", "text\nmañana\n😀".encode()[:-1], "line 3: this is not utf-8"),
        ("a.csv", "text\ncafé\n".encode("cp1252"), "--encoding"),
        ("a.csv", "text\na\n".encode("utf-16-le"), "UTF-16"),
        ("a.csv.gz", b"text\n", "gzip"),
        ("a.jsonl", b'{"text": "a"}\n[1]\n', "line 2"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)

    with pytest.raises(BadFile, match=cause):
        list(read_rows(tmp_path / name))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Text;Created At\r\n“café”, ok;1\r\n".encode("utf-8-sig")),
        ("a.csv", "sep=|\nExport, 2027\n\n TEXT |createdAt\n|\n“café”, ok|1|\n".encode()),
        ("a.txt", 'text\tcreated-at\r"“café”, ok"\t1\rtext\tcreated-at'.encode("utf-16")),
        ("a.csv", 'text, created at\n"“café”, ok", 1'.encode()),
        ("a.json", '[\n{"Text": "“café”, ok", "createdAt": "1"}\n]'.encode()),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)

    assert [row for _, row in read_rows(tmp_path / name)] == [
        {"text": "“café”, ok", "created_at": "1"}
    ]


def test_a_workbook_is_read_below_its_title(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Comments"], [], ["ID", "Text", "When"], [7, 2.5, datetime(2027, 1, 2, 3)]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")

    assert list(read_rows(tmp_path / "a.xlsx")) == [
        (4, {"id": "7", "text": "2.5", "when": "2027-01-02T03:00:00"})
    ]


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"text\n" + b"a" * 5 * 2**20))

    with pytest.raises(BadFile, match="over 1 MB"):
        list(read_rows(tmp_path / "a.csv.gz", megabytes=1))


@pytest.mark.parametrize(
    ("written", "order"),
    [
        *(
            (one, None)
            for one in (
                "2027-02-01",
                "2027/02/01",
                "1 Feb 2027",
                "01.02.2027",
                "1801440000",
                "46419",
            )
        ),
        *[("01/02/2027", "dmy"), ("2/1/27", "mdy"), ("2027-02-01", "dmy")],
    ],
)
def test_a_date_is_read_in_its_usual_spellings(written, order):
    assert parse_time(written, order).replace(tzinfo=UTC) == datetime(2027, 2, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("01/02/2027", "--dates dmy or mdy"),
        ("12:30", "whole date"),
        ("2027-02-01 9:00 XYZ", "whole date"),
    ],
)
def test_a_date_is_never_guessed(written, said):
    with pytest.raises(ValueError, match=said):
        parse_time(written)


def test_labels_are_read_in_their_usual_spellings():
    assert [parse_label(one) for one in (" TRUE", "1,0", "n", "0.00", "")] == [
        True,
        True,
        False,
        False,
        None,
    ]
    assert [parse_label(one, removed=["E", "I"]) for one in "eIO"] == [True, True, False]


def test_counts_are_read_in_their_usual_spellings():
    written = ("1,200", "1.200", "1 200", "1.200E+03", "−3", "(3)", "3-", "3,0", "N/A")

    assert list(map(parse_count, written)) == [*[1200] * 4, -3, -3, -3, 3, None]


def texts_in(path, **options):
    return [row["text"] for _, row in read_rows(path, **options)]


def test_another_encoding_is_read_when_it_is_named(tmp_path):
    (tmp_path / "a.csv").write_bytes("text\n“café”\n".encode("cp1252"))

    assert texts_in(tmp_path / "a.csv", encoding="windows-1252") == ["“café”"]


@pytest.mark.parametrize(
    "texts", [['"Great" idea', "b"], ['"He said', "no", 'and left"', "d"], ['"never closed', "b"]]
)
def test_in_a_plain_tsv_a_quote_is_only_a_character(tmp_path, texts):
    rows = "".join(f"{id}\t{text}\n" for id, text in enumerate(texts))
    (tmp_path / "a.tsv").write_text(f"id\ttext\n{rows}")

    assert texts_in(tmp_path / "a.tsv") == texts


def test_a_workbook_is_read_from_the_sheet_that_has_the_text(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this export"])
    second = book.create_sheet()
    second.append(["text"])
    second.append(["hello"])
    book.save(tmp_path / "a.xlsx")

    assert texts_in(tmp_path / "a.xlsx") == ["hello"]


def test_a_workbook_with_an_impossible_row_number_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A777"] = "text", "hello"
    book.save(tmp_path / "a.xlsx")
    with (
        zipfile.ZipFile(tmp_path / "a.xlsx") as saved,
        zipfile.ZipFile(tmp_path / "b.xlsx", "w") as changed,
    ):
        for name in saved.namelist():
            changed.writestr(name, saved.read(name).replace(b'777"', b'2000000000"'))

    with pytest.raises(BadFile, match="past Excel's last"):
        texts_in(tmp_path / "b.xlsx")


PIECES = [b"text", b"id", *(bytes([one]) for one in b'",;\t|\r\n\0 {}[]:1\xff'), b"\xff\xfe"]


@given(
    st.lists(st.sampled_from(PIECES) | st.binary(max_size=3), max_size=40).map(b"".join),
    st.sampled_from(["a.csv", "a.tsv", "a.jsonl", "a.xlsx", "a.csv.gz"]),
)
def test_any_bytes_give_rows_in_order_or_a_refusal(tmp_path, content, name):
    (tmp_path / name).write_bytes(content)

    with suppress(BadFile):
        lines = [line for line, _ in read_rows(tmp_path / name, lambda *_: None)]
        assert lines == sorted(set(lines))


def test_a_line_of_spaces_is_an_empty_row(tmp_path):
    (file := tmp_path / "comments.csv").write_text("id,text\n1,one\n   \n2,two\n")

    assert [row["text"] for _, row in read_rows(file)] == ["one", "two"]
