"""Printers for cuguard's owners and views, for gdb and cuda-gdb. Load them with `source cuguard_printers.py`.

They only read memory, so they call no function of the program and work on a core file.
"""
import collections
import re
import struct

import gdb
import gdb.printing

TYPE_NAME = re.compile(
    r"cuguard::checks_(?:on|off)(?:\[abi:\w+\])?::"
    r"((?:device|host|managed|pitched)_buffer|(?:device|host|strided)_span|device_mdspan|(?:device|restrict)_ptr)<")
VIEW_MAGIC = 0xC06A4D5E91B7F23D  # view_header::expected_magic
IN_KERNEL_BITS = 3 << 62  # Set in the id of a view that a kernel made, which has no record.
WORD_MASK = (1 << 64) - 1


def read(address, size):
    return bytes(gdb.selected_inferior().read_memory(address, size))


def read_words(address, count):
    return struct.unpack("=%dQ" % count, read(address, 8 * count))


def has_member(value, name):
    try:
        value[name]
        return True
    except gdb.error:
        return False


def integers(array):
    first, last = array.type.strip_typedefs().range()
    return [int(array[i]) for i in range(first, last + 1)]


# What the library knows of an allocation.

Record = collections.namedtuple("Record", "id name first end is_live is_stale")


class Records:
    """Reads `cuguard_debugger_index` of src/records/allocations.cpp, so the library needs no debug information."""

    FIELDS = "slots count id name data rows pitch cols element_bytes end borrowed published released"
    Index = collections.namedtuple("Index", FIELDS)

    def __init__(self):
        try:
            address = int(gdb.parse_and_eval("(unsigned long)&cuguard_debugger_index"))
            self.index = self.Index(*read_words(address, len(self.Index._fields)))
        except gdb.error:  # The program is stripped, or has not started.
            self.index = None

    def at(self, address):
        index = self.index
        if index is None or address == 0 or read(address + index.published, 1) == b"\0":
            return None

        def word(offset):
            return read_words(address + offset, 1)[0]

        text, length = read_words(address + index.name, 2)  # The start of a std::string.
        name = read(text, min(length, 200)).decode(errors="replace") if length else ""
        (ending,) = struct.unpack("=i", read(address + index.end, 4))
        is_owned = read(address + index.borrowed, 1) == b"\0"
        used = (word(index.rows) - 1) * word(index.pitch) + word(index.cols) * word(index.element_bytes)
        return Record(word(index.id), name, word(index.data), word(index.data) + used,
                      is_owned and ending == 0, is_owned and ending not in (0, index.released))

    def with_id(self, wanted):
        slot = wanted >> 32 & 0xFFFFFF
        if self.index is None or wanted & IN_KERNEL_BITS or slot >= self.index.count:
            return None
        record = self.at(read_words(self.index.slots + 8 * slot, 1)[0])
        if record is None or record.id == wanted:
            return record
        # The low 24 bits grow each time that the slot is reused. The rest differ for another copy of the library.
        was_reused = record.id > wanted and record.id >> 24 == wanted >> 24
        return Record(wanted, "", 0, 0, False, True) if was_reused else None

    def holding(self, address):
        if self.index is None or self.index.count == 0:
            return None
        for entry in read_words(self.index.slots, self.index.count):
            if entry == 0 or read_words(entry + self.index.data, 1)[0] > address:
                continue
            record = self.at(entry)
            if record is not None and record.is_live and address < record.end:
                return record
        return None


# Where the elements can be read.


def is_emulated():
    return any("libcuguard_emulator" in (objfile.filename or "") for objfile in gdb.objfiles())


def is_core_file():
    return "core dump file" in gdb.execute("info target", to_string=True)


def is_cuda_gdb():
    try:
        gdb.execute("help cuda", to_string=True)
        return True
    except gdb.error:
        return False


def read_from_card(address, size):
    """cuda-gdb takes a generic address while a kernel has the focus, and a global one from the host."""
    def read_as(space):
        array = gdb.parse_and_eval("*(@%s unsigned char*)%#x@%d" % (space, address, size))
        return bytes(int(array[i]) for i in range(size))

    try:
        return read_as("generic")
    except gdb.error:
        return read_as("global")


def choose_reader(on_device, is_from_cuda):
    """A function like `read`, or the reason why there is none.

    The address range of a card is mapped in the process, and gdb would show zeros from it. It would do the same for
    the emulator's memory, which a core file leaves out.
    """
    if is_emulated():
        return "the elements are not in a core file" if is_from_cuda and is_core_file() else read
    if not on_device:
        return read
    return read_from_card if is_cuda_gdb() else "the elements are in device memory, which only cuda-gdb can read"


def element_value(data, element_type):
    name = element_type.strip_typedefs().name
    if name == "__half":
        return gdb.Value(struct.unpack("=e", data)[0])
    if name == "__nv_bfloat16":
        return gdb.Value(struct.unpack("<f", b"\0\0" + data)[0])
    return gdb.Value(data, element_type)


# The shape of each type.


class Array:
    """An owner or a view. `axes` holds an extent and a stride in bytes for each axis."""

    def __init__(self, kind, value):
        self.axes = []
        self.first = 0
        self.id = 0
        self.record = None
        self.absence = None  # Why there are no elements to show.
        self.on_device = not kind.startswith(("host", "managed"))
        is_owner = kind.endswith("_buffer")
        if is_owner:
            self.take_owner(kind, value)
        elif kind.endswith("_ptr"):
            self.take_pointer(value["core_"])
        elif kind in ("device_span", "host_span"):
            size = self.take_run(value["core_"])
            self.axes = [(size, self.type.sizeof)]
        else:
            self.take_layout(value["core_"])
        self.is_from_cuda = self.on_device or is_owner or self.id != 0

    def take_owner(self, kind, value):
        held = value["core_"]["held_"]
        self.type = value.type.strip_typedefs().template_argument(0)
        self.first = int(held["data"])
        self.axes = [(int(held["size"]), self.type.sizeof)]
        if kind == "pitched_buffer":
            self.axes.insert(0, (int(held["rows"]), int(held["pitch"])))
        if int(held["entry"]) == 0:
            self.absence = "unallocated"
        self.find_record(lambda records: records.at(int(held["entry"])))

    def take_run(self, run):
        """Returns the size of a `bounds`."""
        self.take_address(run["base"])
        if has_member(run, "header"):
            if int(run["header"]["magic"]) != VIEW_MAGIC:
                self.absence = "not constructed"
                return 0
            self.id = int(run["header"]["from"]["id"])
        self.find_source()
        return int(run["size"])

    def take_address(self, pointer):
        self.type = pointer.type.strip_typedefs().target().unqualified()
        self.first = int(pointer)

    def take_pointer(self, cursor):
        if has_member(cursor, "run"):
            size = self.take_run(cursor["run"])
            offset = 0 if self.absence else int(cursor["offset"])
            if not 0 <= offset <= size:
                self.absence = "out of bounds at index %d" % offset
                offset = 0
            self.first += offset * self.type.sizeof
            self.axes = [(size - offset, self.type.sizeof)]
            return
        self.take_address(cursor["pointer"])
        self.find_source()
        if self.record is not None:
            self.axes = [((self.record.end - self.first) // self.type.sizeof, self.type.sizeof)]
        elif self.absence is None:
            self.absence = "at %#x" % self.first

    def take_layout(self, layout):
        self.take_run(layout["run"])
        extents = integers(layout["extents"])
        if has_member(layout, "strides"):
            strides = integers(layout["strides"])
        else:
            strides = [self.type.sizeof]
            for extent in reversed(extents[1:]):
                strides.insert(0, int(layout["pitch"]) if len(strides) == 1 else strides[0] * extent)
        self.axes = list(zip(extents, strides))

    def find_source(self):
        if self.id != 0:
            self.find_record(lambda records: records.with_id(self.id))
        elif self.first != 0:
            self.find_record(lambda records: records.holding(self.first))  # A release view has no id.
        else:
            self.absence = "null"

    def find_record(self, search):
        try:
            self.record = search(Records())
        except gdb.error:  # A variable that has yet to be constructed leads anywhere.
            return
        if self.record is not None and self.record.is_stale:
            self.absence = "stale"

    def heading(self):
        name = self.record.name if self.record is not None else ""
        quoted = '"%s" ' % "".join(c if c.isprintable() else "\\x%02x" % ord(c) for c in name) if name else ""
        return "%s(%s%s)" % (quoted, "".join("%d x " % extent for extent, _ in self.axes), self.type)

    def size(self):
        size = 1
        for extent, _ in self.axes:
            size *= extent
        return size

    def locate(self, flat):
        """The label and the address of an element, by its number in row-major order."""
        label, address = "", self.first
        for extent, stride in reversed(self.axes):
            flat, index = divmod(flat, extent)
            label = "[%d]%s" % (index, label)
            address += index * stride
        return label, address & WORD_MASK


class ArrayPrinter:
    def __init__(self, array):
        self.array = array
        self.absence = array.absence
        if self.absence is None and array.size() != 0:
            self.reader = choose_reader(array.on_device, array.is_from_cuda)
            problem = self.reader if isinstance(self.reader, str) else self.try_reading()
            if problem is not None:
                self.absence = "at %#x: %s" % (array.first, problem)

    def try_reading(self):
        try:
            self.reader(self.array.first, self.array.type.sizeof)
            return None
        except gdb.error:
            return "the elements cannot be read"

    def to_string(self):
        return self.array.heading() + (" " + self.absence if self.absence else "")

    def children(self):
        """gdb stops asking at the limit of `set print elements`."""
        flat = 0
        while self.absence is None and flat < self.array.size():
            label, address = self.array.locate(flat)
            try:
                element = element_value(self.reader(address, self.array.type.sizeof), self.array.type)
            except gdb.error:
                yield label, "<cannot be read>"
                return
            yield label, element
            flat += 1

    def display_hint(self):
        return "array" if len(self.array.axes) == 1 else None


class Printers(gdb.printing.PrettyPrinter):
    def __init__(self):
        super().__init__("cuguard")

    def __call__(self, value):
        found = TYPE_NAME.match(value.type.strip_typedefs().unqualified().tag or "")
        if found is None or not found.string.endswith(">"):
            return None
        try:
            return ArrayPrinter(Array(found.group(1), value))
        except (gdb.error, RuntimeError):  # Parts are optimised out, and gdb's own output says which.
            return None


gdb.printing.register_pretty_printer(None, Printers(), replace=True)
