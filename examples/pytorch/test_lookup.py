"""Compares the extension with PyTorch's own indexing. run.py runs this for each build mode and allocator."""

import os
import unittest
from pathlib import Path

import torch

import extension

CHECKED = os.environ["EXAMPLE_MODE"] == "checked"
ops = extension.load(Path(os.environ["EXAMPLE_LIBRARY"]), Path(os.environ["EXAMPLE_BUILD"]), CHECKED)
needs_checks = unittest.skipUnless(CHECKED, "a release build does not check a kernel's accesses")


def values(*shape, dtype=torch.float32):
    return torch.randn(*shape, device="cuda", dtype=dtype)


def row_numbers(count, limit):
    return torch.randint(limit, (count,), device="cuda")


def lookup(table, rows, scale):
    out = torch.empty(scale.shape, device="cuda", dtype=scale.dtype)
    ops.lookup(out, table, rows, scale)
    return out


def wait():
    """PyTorch's own wait succeeds after a fault, so cuguard is asked too."""
    torch.cuda.synchronize()
    ops.throw_if_faulted()


class Lookup(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(0)
        self.table, self.rows, self.scale = values(50, 33), row_numbers(70, 50), values(70, 33)

    def tearDown(self):
        wait()

    def assert_right(self, out, table, rows, scale):
        torch.testing.assert_close(out, table[rows] * scale, rtol=0, atol=0)

    def check(self, table, rows, scale):
        self.assert_right(lookup(table, rows, scale), table, rows, scale)

    def assert_reports(self, call, *phrases):
        with self.assertRaises(RuntimeError) as caught:
            call()
        for phrase in phrases:
            self.assertIn(phrase, str(caught.exception))

    def capture(self):
        """Returns a graph of two lookups with a temporary between them, and the tensor that it writes."""
        lookup(self.table, self.rows, self.scale)  # As for any kernel, the first call comes before the capture.
        graph = torch.cuda.CUDAGraph()
        out = torch.zeros_like(self.scale)
        with torch.cuda.graph(graph):
            ops.lookup(out, self.table, self.rows, lookup(self.table, self.rows, self.scale))
        return graph, out

    def test_the_allocator_is_the_one_asked_for(self):
        asked = "cudaMallocAsync" in os.environ["PYTORCH_CUDA_ALLOC_CONF"]
        self.assertEqual(torch.cuda.get_allocator_backend(), "cudaMallocAsync" if asked else "native")

    def test_each_type(self):
        for dtype in (torch.float32, torch.float64, torch.float16, torch.bfloat16):
            with self.subTest(dtype=dtype):
                self.check(self.table.to(dtype), self.rows, self.scale.to(dtype))

    def test_transposed(self):
        self.check(values(33, 50).t(), self.rows, values(33, 70).t())

    def test_sliced(self):
        self.check(values(101, 40)[1::2, 7:], row_numbers(210, 50)[::3], values(70, 66)[:, 1::2])

    def test_expanded(self):
        self.check(values(50, 1).expand(50, 33), self.rows[:1].expand(70), values(33).expand(70, 33))

    def test_empty(self):
        self.check(self.table, self.rows[:0], values(0, 33))

    def test_a_strided_output_leaves_its_gaps_alone(self):
        whole = torch.zeros(66, 70, device="cuda")
        ops.lookup(whole[::2].t(), self.table, self.rows, self.scale)
        self.assert_right(whole[::2].t(), self.table, self.rows, self.scale)
        self.assertEqual(whole[1::2].count_nonzero().item(), 0)

    def test_memory_comes_back_as_tensors_of_other_sizes(self):
        for count in (5000, 3, 200_000, 70):
            self.check(self.table, row_numbers(count, 50), values(count, 33))
            torch.cuda.empty_cache()

    def test_a_stream_of_pytorch(self):
        side = torch.cuda.Stream()
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            self.check(self.table, self.rows, self.scale)

    def test_a_graph_reads_new_inputs_at_each_replay(self):
        graph, out = self.capture()
        for _ in range(3):
            self.table.normal_()
            self.rows.random_(50)
            graph.replay()
            self.assert_right(out, self.table, self.rows, self.table[self.rows] * self.scale)

    def test_a_tensor_that_does_not_fit_is_refused(self):
        def call_with(table):
            return lambda: lookup(table, self.rows, self.scale)

        self.assert_reports(call_with(self.table.cpu()), '"table" is not on a CUDA device', "binding.cpp:")
        self.assert_reports(call_with(self.table.half()), '"table" has elements of type Half', "as float")
        self.assert_reports(call_with(self.table[0]), '"table" has rank 1', "with rank 2")

    @needs_checks
    def test_a_row_beyond_a_slice_is_caught_and_pytorch_carries_on(self):
        self.rows.clamp_(max=39)
        self.rows[5] = 40
        lookup(self.table[:40], self.rows, self.scale)
        self.assert_reports(wait, "out of bounds", "index 40", '"table"', "at         lookup.cu:")
        self.check(self.table, self.rows, self.scale)

    @needs_checks
    def test_a_fault_in_a_replay_is_caught(self):
        graph, out = self.capture()
        self.rows[5] = -1
        graph.replay()
        torch.cuda.synchronize()
        self.assert_reports(ops.throw_if_faulted, "index -1", '"table"', "in a graph")
        self.rows[5] = 0
        graph.replay()
        self.assert_right(out, self.table, self.rows, self.table[self.rows] * self.scale)


if __name__ == "__main__":
    unittest.main()
