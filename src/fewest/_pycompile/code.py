"""One LLVM function, as text. Every value in it is a 64-bit word, and constants are folded at once."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from .refusal import Place

Word = int | str  # a constant, or a register
LEAST, GREATEST = -(1 << 63), (1 << 63) - 1
NO_ROOM, FAILED = -1, -2  # what a function returns. Each lower number names one of its own limits

_FOLDED: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "eq": operator.eq,
    "ne": operator.ne,
    "slt": operator.lt,
    "sle": operator.le,
    "sgt": operator.gt,
    "sge": operator.ge,
    "ult": lambda a, b: a % (1 << 64) < b % (1 << 64),
    "ule": lambda a, b: a % (1 << 64) <= b % (1 << 64),
}
_NEUTRAL = {"add": 0, "sub": 0, "or": 0, "xor": 0, "mul": 1}


class DeadEndError(Exception):
    """Control never comes back from what was just written."""


class Block:
    def __init__(self, label: str) -> None:
        self.label, self.lines, self.is_discarded = label, list[str](), False


class Code:
    def __init__(self) -> None:
        self._numbers, self._blocks = count(), list[Block]()
        self._declarations: dict[str, None] = {}
        self._bits: dict[Word, str] = {}  # for a truth value, the one-bit register that it came from
        self._pointers: set[Word] = set()
        self._exits: dict[int, Block] = {}
        self.limits: list[tuple[Place, str]] = []  # by how far below FAILED a result is
        self.place = Place()  # in the user's code
        self._opening = self.new_block()
        self.block = self.new_block()

    @property
    def size(self) -> int:
        return len(self._blocks)

    def text(self, parameters: str) -> str:
        self._opening.lines.append(f"br label %{self._blocks[1].label}")
        blocks = (
            "\n  ".join([f"{each.label}:", *each.lines]) for each in [*self._blocks, *self._exits.values()]
        )
        # Without the attribute, LLVM turns some loops into calls of the C library.
        opening = f'define i64 @entry({parameters}) nounwind "no-builtins" {{'
        return "\n".join([*self._declarations, opening, *blocks, "}"])

    # Instructions

    def register(self) -> str:
        return f"%r{next(self._numbers)}"

    def emit(self, instruction: str) -> str:
        register = self.register()
        self.block.lines.append(f"{register} = {instruction}")
        return register

    def name(self, word: Word, register: str) -> None:
        """Define a register that has been used already."""
        self.block.lines.append(f"{register} = add i64 {word}, 0")

    @contextmanager
    def at_the_opening(self) -> Iterator[None]:
        block, self.block = self.block, self._opening
        yield
        self.block = block

    def call(self, result: str, name: str, kind: str, *arguments: Word) -> str:
        self._declarations[f"declare {result} @{name}({', '.join([kind] * len(arguments))})"] = None
        return self.emit(f"call {result} @{name}({', '.join(f'{kind} {each}' for each in arguments)})")

    def apply(self, operation: str, a: Word, b: Word) -> Word:
        """An operation on two words, which wraps round at 64 bits."""
        if isinstance(a, int) and isinstance(b, int) and operation in _FOLDED:
            return (_FOLDED[operation](a, b) - LEAST) % (1 << 64) + LEAST
        return a if b == _NEUTRAL.get(operation) else self.emit(f"{operation} i64 {a}, {b}")

    def compare(self, relation: str, a: Word, b: Word) -> Word:
        if isinstance(a, int) and isinstance(b, int):
            return int(_FOLDED[relation](a, b))
        if relation == "ne" and b == 0 and a in self._bits:
            return a
        return self.widened(self.emit(f"icmp {relation} i64 {a}, {b}"))

    def widened(self, bit: str) -> str:
        word = self.emit(f"zext i1 {bit} to i64")
        self._bits[word] = bit
        return word

    def negated(self, truth: Word) -> Word:
        return self.compare("eq", truth, 0)

    def select(self, truth: Word, a: Word, b: Word) -> Word:
        if isinstance(truth, int):
            return a if truth else b
        return self.emit(f"select i1 {self._bit(truth)}, i64 {a}, i64 {b}")

    def _bit(self, truth: Word) -> str:
        return self._bits.get(truth) or self.emit(f"icmp ne i64 {truth}, 0")

    # Memory. An address counts bytes, and an offset words

    def scratch(self, words: int) -> str:
        """On the stack, where LLVM can see through it. It stands for an address, but is no word."""
        with self.at_the_opening():
            pointer = self.emit(f"alloca i64, i64 {words}")
        self._pointers.add(pointer)
        return pointer

    def load(self, address: Word, offset: Word = 0) -> str:
        return self.emit(f"load i64, i64* {self._pointer(address, offset)}")

    def store(self, word: Word, address: Word, offset: Word = 0) -> None:
        self.block.lines.append(f"store i64 {word}, i64* {self._pointer(address, offset)}")

    def _pointer(self, address: Word, offset: Word) -> Word:
        base = address if address in self._pointers else self.emit(f"inttoptr i64 {address} to i64*")
        return base if offset == 0 else self.emit(f"getelementptr i64, i64* {base}, i64 {offset}")

    # Control

    def new_block(self) -> Block:
        self._blocks.append(Block(f"b{next(self._numbers)}"))
        return self._blocks[-1]

    def discard_from(self, size: int) -> None:
        for block in self._blocks[size:]:
            block.is_discarded = True
        del self._blocks[size:]

    def jump(self, target: Block) -> None:
        self.block.lines.append(f"br label %{target.label}")

    def branch(self, truth: Word, yes: Block, no: Block) -> None:
        self.block.lines.append(f"br i1 {self._bit(truth)}, label %{yes.label}, label %{no.label}")

    def finish(self, result: Word) -> DeadEndError:
        self.block.lines.append(f"ret i64 {result}")
        return DeadEndError()

    def require(self, truth: Word, result: int = FAILED) -> None:
        """Or else the function returns at once, and plain Python takes over."""
        if truth == 0:
            raise self.finish(result)
        if not isinstance(truth, int):
            if result not in self._exits:
                self._exits[result] = Block(f"exit{-result}")
                self._exits[result].lines.append(f"ret i64 {result}")
            self.branch(truth, onward := self.new_block(), self._exits[result])
            self.block = onward

    def limit(self, what: str) -> int:
        """The result that says: here, compiled code cannot do what Python does."""
        if (self.place, what) not in self.limits:
            self.limits.append((self.place, what))
        return FAILED - 1 - self.limits.index((self.place, what))

    @contextmanager
    def counting(self, stop: Word) -> Iterator[Word]:
        """A loop whose body changes only memory."""
        before, head, body, done = self.block, self.new_block(), self.new_block(), self.new_block()
        index = self.register()
        self.jump(head)
        self.block = head
        self.branch(self.compare("slt", index, stop), body, done)
        self.block = body
        yield index
        following = self.apply("add", index, 1)
        head.lines.insert(0, f"{index} = phi i64 [0, %{before.label}], [{following}, %{self.block.label}]")
        self.jump(head)
        self.block = done

    @contextmanager
    def only_if(self, truth: Word) -> Iterator[None]:
        """The body changes only memory."""
        body, done = self.new_block(), self.new_block()
        self.branch(truth, body, done)
        self.block = body
        yield
        self.jump(done)
        self.block = done
