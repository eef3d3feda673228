"""The default policy: how a creature with a kit chooses what to do, in any game whose abilities are data.

Before a fight, each thing that it could do is rehearsed in the real engine (`rehearsal`, `outlook`) and so becomes a
`Play` with a worth in HP (`playbook`). In the fight, the plays are ranked (`ranking`), and the first that has a target
and is legal is taken (`chooser`). `account` says afterwards what went unused, and why.
"""
