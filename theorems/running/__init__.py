"""From a claim, through its checks, to its records."""

from theorems.support import display

display.register("theorems.running.previews", "claim_preview", "proof_preview")
