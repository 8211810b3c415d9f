from pathlib import Path

import pytest
from rosbags.rosbag2 import Reader

from atron_ros.bags import writer
from atron_ros.bags.bag import Bag
from atron_ros.bags.definitions import typestore
from atron_ros.bags.resuming import Recent
from atron_ros.bags.writer import BagWriter

STRING = "std_msgs/msg/String"


def word(number):
    return bytes(typestore().serialize_cdr(typestore().types[STRING](str(number)), STRING))


def record(folder, numbers, resume=None):
    with BagWriter(folder, pytest.fail, resume=resume) as bag:
        bag.add_topic("/words", STRING)
        if resume:
            resume.expect_repeats("/words")
        for number in numbers:
            if not resume or resume.is_new("/words", word(number)):
                bag.write("/words", word(number), number)
                bag.flush_if_due()


def test_wherever_a_file_was_cut_the_bag_ends_up_whole_with_each_message_once(monkeypatch):
    monkeypatch.setattr(writer, "FLUSH_PERIOD_S", 0.0)
    Path("whole").mkdir()
    record(Path("whole"), range(4))
    written = Path("whole/whole_0.mcap").read_bytes()
    for cut in [*range(0, len(written), 41), 8, len(written) - 1, len(written)]:
        folder = Path(f"cut{cut}")
        folder.mkdir()
        (folder / f"{folder}_0.mcap").write_bytes(written[:cut])
        record(folder, range(6), Recent(10))  # a latching publisher sends them all again
        ours, expected = Bag(folder), [word(number) for number in range(6)]
        assert [data for block in ours for batch in block for data in batch] == expected
        assert not ours.warnings
        with Reader(folder) as other:
            assert [data for _, _, data in other.messages()] == expected
            assert other.message_count == other.connections[0].msgcount == 6


def test_a_message_that_really_is_sent_twice_is_kept_twice():
    recent = Recent(10)
    assert [recent.is_new("/words", b"a") for _ in range(2)] == [True, True]
    recent.expect_repeats("/words")
    assert [recent.is_new("/words", b"a") for _ in range(3)] == [False, False, True]
