// Times lifelib's tile engine, which its Python package ships but does not expose.
// Arguments: a pattern file and a number of generations. Prints seconds and population.
#include <chrono>
#include "lifelib/pattern2.h"
#include "lifelib/upattern.h"

int main(int, char** arguments) {
    apg::lifetree<uint32_t, 1> tree(1000);
    apg::pattern pattern(&tree, arguments[1]);
    apg::upattern<apg::VTile28, 28, 28> universe;
    std::vector<apg::bitworld> planes = {pattern.flatlayer(0)};
    universe.insertPattern(planes);
    auto start = std::chrono::steady_clock::now();
    universe.advance(0, 0, std::stoull(arguments[2]));
    std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    std::cout << taken.count() << " " << universe.totalPopulation() << std::endl;
}
