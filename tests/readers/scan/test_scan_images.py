import io
import random
import struct
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image, TiffImagePlugin

from docglean.errors import ReadError
from docglean.readers.scan import open_image, read_image
from tests.builders.scans import Paper, saved


def sheet(text="Harbour Tides"):
    return Paper(288, 144).text(40, 70, text, 14).image


def size_of(data):
    return open_image(data).picture(1)[1:]


def test_a_tiff_is_read_a_page_at_a_time():
    first, *rest = (sheet(f"Sheet {number}").convert("1", dither=Image.Dither.NONE) for number in (1, 2, 3))
    document = read_image(saved(first, "TIFF", save_all=True, append_images=rest, compression="group4"))
    assert (document.content.format, document.content.page_count) == ("tiff", 3)
    assert [document.page(number).paragraphs()[0].text for number in (3, 1)] == ["Sheet 3", "Sheet 1"]
    assert sorted(document.content.pages) == [1, 3]


def test_a_thumbnail_in_a_tiff_is_no_page():
    file = io.BytesIO()
    with TiffImagePlugin.AppendingTiffWriter(file) as writer:
        for kind in (0, 1, 2):
            sheet().save(writer, "TIFF", tiffinfo={ExifTags.Base.NewSubfileType: kind})
            writer.newFrame()
    assert read_image(file.getvalue()).content.page_count == 2


def transparent():
    image = Image.new("RGBA", sheet().size)
    image.putalpha(sheet().point(lambda level: 255 - level))
    return image


@pytest.mark.parametrize(
    ("make", "format"),
    [
        (lambda: sheet().convert("CMYK"), "JPEG"),
        (lambda: sheet().convert("P"), "PNG"),
        (lambda: Image.fromarray(np.asarray(sheet()).astype(np.uint16) * 200 + 5000), "PNG"),
        (transparent, "PNG"),
    ],
    ids=["cmyk", "palette", "16 bits", "transparent"],
)
def test_every_kind_of_pixel_reads(make, format):
    assert read_image(saved(make(), format)).text() == "Harbour Tides"


@pytest.mark.parametrize("format", ["JPEG", "TIFF", "PNG"])
def test_the_exif_orientation_is_applied_once(format):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    source = open_image(saved(sheet().transpose(Image.Transpose.ROTATE_90), format, exif=exif))
    for _ in range(2):
        render, *size = source.picture(1)
        assert size == pytest.approx([288, 144], abs=0.5)
        assert np.abs(np.asarray(render(200), int) - np.asarray(sheet())).mean() < 1


@pytest.mark.parametrize("dpi", [None, (72, 72), (1, 1), (9600, 9600)])
def test_a_missing_or_absurd_resolution_gives_a_page_of_usual_size(dpi):
    assert size_of(saved(Image.new("1", (2550, 3300), 1), dpi=dpi)) == pytest.approx((612, 792))


def test_a_fax_is_stretched_to_its_true_shape():
    data = saved(sheet().resize((816, 196), Image.Resampling.BOX), "TIFF", dpi=(204, 98))
    assert size_of(data) == pytest.approx((288, 144))
    assert read_image(data).text() == "Harbour Tides"


@pytest.mark.parametrize("size", [(1, 1), (1, 3000), (3000, 2)])
def test_a_sliver_of_an_image_is_an_empty_page(size):
    document = read_image(saved(Image.new("L", size), dpi=None))
    assert (document.glance(1).line_count, document.text()) == (0, "")


def test_too_many_pixels_are_refused_before_decoding():
    data = saved(Image.new("1", (8, 8)))
    header = b"IHDR" + struct.pack(">II", 20_000, 20_000) + data[24:29]
    with pytest.raises(ReadError, match="lower resolution") as caught:
        read_image(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    assert caught.value.kind == "too-large"


@pytest.mark.parametrize("format", ["JPEG", "TIFF", "PNG"])
def test_a_cut_off_image_is_damaged(format):
    data = saved(sheet(), format)
    with pytest.raises(ReadError) as caught:
        read_image(data[: len(data) // 2]).text()
    assert caught.value.kind == "damaged"


@pytest.mark.parametrize("format", ["JPEG", "TIFF", "PNG"])
def test_changed_bytes_give_a_glance_or_a_read_error(format):
    chance, outcomes = random.Random(3), set()
    for _ in range(40):
        data = bytearray(saved(sheet().resize((200, 100)), format))
        data[chance.randrange(200)] = chance.randrange(256)
        try:
            outcomes.add(read_image(bytes(data)).glance(1).needs_ocr)
        except ReadError as error:
            outcomes.add(error.kind)
    assert outcomes <= {True, "damaged", "too-large"}
    assert "damaged" in outcomes
