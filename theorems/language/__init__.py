"""Terms, shapes, the table of operators, and the printer."""

from theorems.support import display

display.register("theorems.language.printer", "latex", "text")
