"""The default policy: how a creature with a kit chooses what to do, in any game whose abilities are data.

The policy knows no ability by name. It learns what each does by a *rehearsal*: it runs the real engine on a small
fight between *stand-ins* for the actor, one ally and two enemies. A *candidate* is one thing that the actor could do.

Before a fight, once for each sheet:

1. `stand_ins` picks a typical ally and enemy, and `rehearsal` sets up their fight. `likely_branches` are its dice.
2. `finder` lists the `candidates` that the actor's abilities allow.
3. `measuring` rehearses each, for the HP that it deals or heals at once.
4. `projection` follows the effects that it leaves through the next rounds, with `attack_estimates`.
5. `playbook` keeps the results, and `offers` turns reactions and offers into standing orders.

At each action of a fight:

1. `summary` reduces the fight to the few facts that a choice depends on.
2. `scoring` gives each candidate a score in HP, and `priorities` orders them for the points that are left.
3. The creature's `agent` caches that order, and applies its tactics and its order of preference.
4. `aiming` finds targets, and `chooser`, which is the way in, gives the first attempt that is legal.

Afterwards, `account` says what went unused, and why. Each game tells the policy the rest through an `adapter`.
"""
