#!/bin/sh
# Fills corpus/ from small runs. The argument is the `thorp` command.
set -eu
thorp=${1:-thorp}
corpus=$(dirname "$0")/corpus
mkdir -p "$corpus/save" "$corpus/recording" "$corpus/command"

# The yard has terrain, and its saves are short enough to be mutated well.
for scenario in vitals jobs energy economy "$(dirname "$0")/../tests/firmware/yard.toml"; do
    name=$(basename "$scenario" .toml)
    for ticks in 55 300; do
        "$thorp" run "$scenario" --ticks "$ticks" --save "$corpus/save/$name-$ticks" >/dev/null
    done
    # Short, since each input is played several times.
    seed=$corpus/recording/$name
    "$thorp" run "$scenario" --ticks 12 --record "$seed" --keyframe-every "6 ticks" >/dev/null
    "$thorp" run "$scenario" --ticks 12 --record "$seed-other" --seed 7 >/dev/null
    "$thorp" run "$corpus/save/$name-55" --ticks 12 --record "$seed-later" >/dev/null
    cat "$seed" "$seed-other" >"$seed-pair"
done

# Each tag with zeros for its fields, in each world: most bytes must be zero to be a command.
for world in 0 1 2 3 4 5; do
    for tag in $(seq 255); do
        {
            printf "\\$world\\$(printf %o "$tag")"
            head -c 31 /dev/zero
            printf '\4'
        } >"$corpus/command/$world-$tag"
    done
done

# In the world with terrain, `paint` with each ground and each sort of area.
for ground in 0 1 2 3 4 5; do
    for area in 0 1; do
        {
            printf "\\3\\200\\1\\$ground\\$area\\0\\0\\30\\0\\0\\0\\24\\0"
            head -c 20 /dev/zero
            printf '\4'
        } >"$corpus/command/paint-$ground-$area"
    done
done

# In the worlds with an economy, each of its commands, about each of the first few things.
for world in 4 5; do
    for command in 1 2 3 4 5 6 7; do
        for first in 0 1 2 3 4 7; do
            {
                printf "\\$world\\201\\$command\\$first"
                head -c 29 /dev/zero
                printf '\4'
            } >"$corpus/command/economy-$world-$command-$first"
        done
    done
done
