"""From records to the terminal, Markdown and HTML. It computes nothing."""

from theorems.support import display

display.register("theorems.report.plain", "check_text", "claim_text", "run_text")
display.register("theorems.report.notebook", "check_markdown", "result_markdown", "run_markdown")
display.register("theorems.report.audit", "audit_text")
