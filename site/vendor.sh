#!/usr/bin/env bash
# Refreshes vendor/ from the versions that package.json pins, so that building folkgraph needs no Node.
set -euo pipefail
cd "$(dirname "$0")"
npm ci --ignore-scripts
rm -rf vendor

copy() {
    local folder=vendor/$1 package=node_modules/$2
    shift 2
    mkdir -p "$folder"
    for file in "$@"; do cp "$package/$file" "$folder/"; done
}

copy abcjs abcjs dist/abcjs-basic-min.js LICENSE.md
copy topojson-client topojson-client dist/topojson-client.min.js LICENSE
copy world-atlas world-atlas countries-50m.json LICENSE
copy yasgui @zazuko/yasgui build/yasgui.min.js build/yasgui.min.css

# Yasgui's package has no licence file, and its bundle holds other packages, so collect their notices.
{
    echo "Yasgui is by Triply and Zazuko, under the MIT licence. Its bundle may include these packages."
    npm ls --omit=dev --all --parseable | tail -n +2 | sort | while read -r package; do
        for licence in "$package"/[Ll][Ii][Cc][Ee][Nn][SsCc][Ee]*; do
            if [ -f "$licence" ]; then printf '\n==== %s\n\n' "${package##*node_modules/}" && cat "$licence"; fi
        done
    done
} >vendor/yasgui/LICENSES.txt
