// Times a Life search on lifelib's tiles and classifier, which apgsearch is built on. As there, a soup
// is taken to have settled when its population is level, and gliders are deleted at its edge.
// Arguments: a root and a number of soups. Prints processor seconds and the number of blocks.
#include <ctime>
#include "lifelib/pattern2.h"
#include "lifelib/upattern.h"
#include "lifelib/classifier.h"
#include "lifelib/incubator.h"
#include "lifelib/soup/hashsoup.h"

using Universe = apg::upattern<apg::VTile28, 28, 28>;

// Says whether it did settle.
bool settle(Universe& universe) {
    int step = 12;
    int level_rounds = 0;
    int population = -1;
    for (int round = 0; round < 1000 && level_rounds < 15; round++) {
        universe.advance(0, 0, step);
        if (universe.modified.empty()) {
            return true;
        }
        int last_population = population;
        population = universe.totalPopulation();
        level_rounds = population == last_population ? level_rounds + 1 : 0;
        step ^= level_rounds == 0 ? 4 : 0;
    }
    return level_rounds == 15;
}

int main(int, char** arguments) {
    apg::lifetree<uint32_t, 1> tree(1000);
    apg::classifier classifier(&tree, "b3s23");
    std::map<std::string, int64_t> counts;
    std::clock_t start = std::clock();
    for (long soup = 0; soup < std::stol(arguments[2]); soup++) {
        Universe universe;
        universe.extremal_mask = 15;
        std::vector<apg::bitworld> planes = apg::hashsoup(arguments[1] + std::to_string(soup), "C1");
        universe.insertPattern(planes);
        if (!settle(universe)) {
            continue;
        }
        universe.extremal_mask = 0;
        int period = universe.modified.empty() ? 2 : 12;
        universe.clearHistory();
        universe.decache();
        universe.advance(0, 1, period);

        apg::incubator<56, 56> incubator;
        apg::copycells(&universe, &incubator);
        classifier.deeppurge(counts, incubator, nullptr, true, true);
    }
    std::cout << double(std::clock() - start) / CLOCKS_PER_SEC << " " << counts["xs4_33"] << std::endl;
}
