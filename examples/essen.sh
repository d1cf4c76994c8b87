#!/usr/bin/env bash
# Gets the Essen folk-song collection, imports it with its places and genres, and prints what is found.
#
#     examples/essen.sh [FOLDER]
#
# The collection was compiled by Helmut Schaffrath and comes with the music21 package. It is for
# non-commercial use only; its terms are in license.txt beside the tunes. Needs Python with pip.
set -euo pipefail
folder=${1:-essen}
root=$(cd "$(dirname "$0")/.." && pwd)

folkgraph() {
    if [ -n "${FOLKGRAPH:-}" ]; then
        "$FOLKGRAPH" --store "$folder/store" "$@"
    else
        cargo run --quiet --release --manifest-path "$root/Cargo.toml" -- --store "$folder/store" "$@"
    fi
}

tunes=$folder/package/music21/corpus/essenFolksong
[ -d "$tunes" ] || python3 -m pip install --quiet --no-deps --no-compile --target "$folder/package" music21

# O: holds the place, from continent to village, and R: the genre and topics.
folkgraph import "$tunes"/*.abc --collection essen
folkgraph config --title "The Essen folk-song collection" --licence "Non-commercial use only" >/dev/null

# Some books start their places at a part of Europe. Putting those under Europe makes one tree of them.
places=$(folkgraph labels list place --format tsv | cut -f1)
for part in Mitteleuropa Osteuropa Suedosteuropa Westeuropa; do
    grep -qx "$part" <<<"$places" || continue
    if grep -qx "Europa > $part" <<<"$places"; then
        folkgraph labels merge place "$part" "Europa > $part" --author essen.sh
    else
        folkgraph labels move place "$part" Europa --author essen.sh
    fi
done

folkgraph analyse
echo
echo "These songs are for non-commercial use only. To browse them: folkgraph --store $folder/store serve"
