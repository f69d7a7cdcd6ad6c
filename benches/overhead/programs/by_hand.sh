# The floor for judging sources: compile each, run it on every case and compare, with no limits
# and no isolation. Prints AC or WA for each program.
# Usage: sh by_hand.sh JOBS CASES PROGRAMS, where the last two are folders.
if [ "$1" != one ]; then
    find "$3" -type f | sort | xargs -P "$1" -n 1 sh "$0" one "$2"
    exit
fi

case $3 in
*.cpp) g++ -O2 -std=gnu++20 -o "built.$$" "$3" || exit; run="./built.$$" ;;
*.py) run="python3 $3" ;;
esac
verdict=AC
for input in "$2"/*.in; do
    $run <"$input" >"output.$$" && cmp -s "output.$$" "${input%.in}.ans" || verdict=WA
done
rm -f "built.$$" "output.$$"
echo $verdict
