#!/usr/bin/env bash
# Scores a rules file for defilade-tune: blue's mean lead over the kiter, in a game on each of the
# five tuning maps.
#
# Usage: skirmish-score.sh SKIRMISH_BINARY MOVING_AI_FOLDER RULES SEED
set -euo pipefail
maps=$(dirname "$0")/../maps
for map in "$maps"/{outpost.tmx,rooms.txt} "$2"/{dao/arena,dao/den312d,cities/Berlin_0_256}.map; do
    "$1" --headless --red kiter --map "$map" --rules "$3" --seed "$4" --games 1 --score
done | LC_ALL=C awk '{ sum += $1 } END { print sum / NR }'
