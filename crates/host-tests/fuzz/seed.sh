#!/bin/sh
# Fills corpus/ from small runs. The argument is the `thorp` command.
set -eu
thorp=${1:-thorp}
corpus=$(dirname "$0")/corpus
mkdir -p "$corpus/save" "$corpus/recording" "$corpus/command"

for name in vitals jobs energy; do
    for ticks in 55 300; do
        "$thorp" run "$name" --ticks "$ticks" --save "$corpus/save/$name-$ticks" >/dev/null
    done
    # Short, since each input is played several times.
    seed=$corpus/recording/$name
    "$thorp" run "$name" --ticks 12 --record "$seed" --keyframe-every "6 ticks" >/dev/null
    "$thorp" run "$name" --ticks 12 --record "$seed-other" --seed 7 >/dev/null
    "$thorp" run "$corpus/save/$name-55" --ticks 12 --record "$seed-later" >/dev/null
    cat "$seed" "$seed-other" >"$seed-pair"
done

# Each tag with zeros for its fields, in each world: most bytes must be zero to be a command.
for world in 0 1 2; do
    for tag in $(seq 255); do
        {
            printf "\\$world\\$(printf %o "$tag")"
            head -c 31 /dev/zero
            printf '\4'
        } >"$corpus/command/$world-$tag"
    done
done
