"""Recursion of one function and of two, a generator and built-ins, in any version of Python."""


def fib(n):  # type: (int) -> int
    return n if n < 2 else fib(n - 1) + fib(n - 2)


def even(n):  # type: (int) -> bool
    return n == 0 or odd(n - 1)


def odd(n):  # type: (int) -> bool
    return n != 0 and even(n - 1)


def main():  # type: () -> None
    constants = (1.5, 2j, None, True, 1 << 80, b"bytes")[1:3]
    numbers = sorted(fib(n) for n in range(12))
    assert even(20) and len(numbers) > len(constants) and 1 in {1, 2}


if __name__ == "__main__":
    main()
