"""What an exception or a misshapen result means, whatever the question. It is said when no hint names the cause."""

from ..cases import Mistake
from ..outcome import NOT_FINITE, WRONG_SHAPE

LSTSQ_ITEM = (
    "too few entries, after lstsq",
    "`lstsq` returns four things. Do you take the first? The second is the squared error, with one entry or none.",
)
EXCEPTIONS = [
    Mistake(*LSTSQ_ITEM, raises=r"\(size 0 is different from", uses=r"\blstsq\b"),
    Mistake(
        "a name with no value",
        "That name has no value when the line runs. Is it misspelt, or is the line that sets it missing or too late?",
        raises="^(NameError|UnboundLocalError)",
    ),
    Mistake(
        "a value is None",
        "Find where the None comes from. A function gives None if it reaches no `return`. So does one that works in"
        " place, such as `shuffle`, and a solver's `.x` is None if it finds no solution.",
        raises="NoneType",
    ),
    Mistake(
        "sides of different lengths",
        "The matrix and the right side need the same number of rows. Print both shapes, and those of their parts.",
        raises=r"LinAlgError: Incompatible dimensions|solve1?: Input operand 1 has a mismatch",
    ),
    Mistake(
        "shapes do not fit a product",
        "Print the shape of each factor on that line. If one surprises you, go back to where it is made. Common causes"
        " are a wrong transpose, slice or order, and a missing factor or inverse.",
        raises="mismatch in its core dimension|not aligned",
    ),
    Mistake(
        "shapes do not broadcast",
        "That line combines arrays entry by entry, and their shapes differ. Print them, and trace the"
        " wrong one back. Common causes are a wrong `axis` or slice, a missing step, and a `*` where `@` belongs.",
        raises="could not be broadcast together",
    ),
    Mistake(
        "shapes do not fit an assignment",
        "The part of the array that you assign to has another shape than the value. Print both.",
        raises="could not broadcast input array",
    ),
    Mistake(
        "shapes do not stack",
        "The pieces that you join do not line up. Print the shape of each, and check whether the function that joins"
        " them puts them side by side or one under another.",
        raises="all the input array dimensions|all the input arrays must have same number of dimensions",
    ),
    Mistake(
        "a number where an array belongs",
        "A product or a solver on that line got no array, but one value, such as a number or None. Print each operand.",
        raises=r"does not have enough dimensions \(has 0|LinAlgError: 0-dimensional array given",
    ),
    Mistake(
        "a vector where a matrix belongs",
        "That function needs a matrix, and got a flat array. Print the shape of each argument, in order.",
        raises="LinAlgError: 1-dimensional array given",
    ),
    Mistake(
        "matrix not square",
        "That function needs a square matrix. Print the shape of yours, and check each factor and transpose in it.",
        raises="Last 2 dimensions of the array must be square",
    ),
    Mistake(
        "an array where an integer belongs",
        "A size, an index or an axis on that line is a whole array. Check each, and the order of the arguments.",
        raises="only integer scalar arrays can be converted",
    ),
    Mistake(
        "a tuple where an integer belongs",
        "That line needs one integer, and got a tuple, such as a whole `.shape`. Which entry do you mean?",
        raises="'tuple' object cannot be interpreted as an integer",
    ),
    Mistake(
        "no such axis",
        "`.shape` has one entry for each axis, counted from 0. Print it.",
        raises="tuple index out of range",
        at=r"\.shape\[",
    ),
    Mistake(
        "more indices than axes",
        "That line indexes an array along more axes than it has. Print the shapes of the array and of its index. Does"
        " each name hold what you think it does?",
        raises="too many indices for array: array is [1-9]",
    ),
    Mistake(
        "rows of different lengths",
        "Distances need two sets of rows with the same number of columns. Print both shapes, and trace each back.",
        raises="XA and XB must have the same number of columns",
    ),
    Mistake(
        "index past the end",
        "An index is too large for its axis. Print it beside the array's shape. Do both count the same thing?",
        raises="IndexError: index .* is out of bounds",
    ),
    Mistake(
        "a number used as an array",
        "That line measures, indexes or loops over a single number. Print each value there, and trace"
        " that number back. Common causes are a wrong variable and a missing function, such as `range` or `np.zeros`.",
        raises=r"'(int|float|numpy\.float64)' (object is not (subscriptable|iterable)|has no len)"
        "|array is 0-dimensional|invalid index to scalar",
    ),
    Mistake(
        "an array where one number belongs",
        "Something on that line needs a single value, and got an array. Print the shape of each value there. Common"
        " causes are a missing product or sum, a `*` where `@` belongs, and an argument in the wrong place.",
        raises="truth value of an array with more than one element",
    ),
    Mistake(
        "linprog refuses an argument",
        "`c` has one entry for each variable. A constraint matrix is one array, with one column for each variable,"
        " and one row for each entry of its right side. Print their shapes, and check that you pass each one.",
        raises=r"Invalid input for linprog: (A_\w+|b_\w+|c) must",
    ),
    Mistake(
        "pieces of different shapes",
        "That line makes one array of a sequence whose items differ in shape. Print the shape of each item. If"
        " they are meant to differ, either pick the one that you need, or join them with `vstack` or `block`.",
        raises=r"inhomogeneous shape(?!.*shape was \(4,\))",
    ),
    Mistake(
        "square brackets missing",
        "`np.c_` and `np.r_` take their pieces in square brackets. Look for one that has none, here or further up.",
        raises="'[CR]Class'",
    ),
    Mistake(
        "^ for **", "In Python `^` is exclusive or. If you mean a power, write `**`.", raises=r"bitwise_xor|for \^"
    ),
]
RESULTS = [
    Mistake(
        "all of lstsq's result used",
        "Items of different shapes stand where one array belongs. Are they the four things that `lstsq` returns?",
        says=r"ragged list|shape was \(4,\) \+ inhomogeneous",
        uses=r"\blstsq\b",
    ),
    Mistake(*LSTSQ_ITEM, seen=WRONG_SHAPE, says=r"array of shape \([01],\), where", uses=r"\blstsq\b"),
    Mistake(
        "one number where an array belongs",
        "Follow the shapes through your code, to find where the number enters. Common causes are a sum with no"
        " `axis`, a missing step, and results returned in the wrong order.",
        seen=WRONG_SHAPE,
        says="is one number, where an array",
    ),
    Mistake(
        "an array where the result is one number",
        "Print the shapes to find where the array enters. Common causes are a missing product or sum, a `*` where `@`"
        " belongs, and a vector in a number's place.",
        seen=WRONG_SHAPE,
        says="is an array of shape .*, where one number",
    ),
    Mistake(
        "shape transposed",
        "Your result has a row for each column that is wanted, and a column for each row. Which axis is which?",
        seen=WRONG_SHAPE,
        says=r"shape \((\d+), (\d+)\), where an array of shape \(\2, \1\)",
    ),
    Mistake(
        "wrong number of columns",
        "The number of rows is right. Where does the other axis get its length? It often comes from a range, an"
        " `axis`, or the last factor of a product.",
        seen=WRONG_SHAPE,
        says=r"shape \((\d+), \d+\), where an array of shape \(\1, \d+\)",
    ),
    Mistake(
        "several numbers where one belongs",
        "You give a row of numbers for each one that is wanted. Print the shapes to find where the second axis enters."
        " Common causes are a missing product or sum, a `*` where `@` belongs, and a matrix in a vector's place.",
        seen=WRONG_SHAPE,
        says=r"shape \((\d+), \d+\), where an array of shape \(\1,\)",
    ),
    Mistake(
        "not finite",
        "Find the first value in your code that is not finite. The usual causes are a division by zero, the logarithm,"
        " root or fractional power of a negative number, and a loop whose values keep growing.",
        seen=NOT_FINITE,
    ),
]
SYMPTOMS = EXCEPTIONS + RESULTS
