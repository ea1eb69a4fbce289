"""The laws, and the checking of a step. With language/, it is all that a proof's truth rests on."""
