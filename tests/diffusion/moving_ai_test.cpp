#include "diffusion/ways.hpp"

namespace {

using namespace throng;

std::string walls_in(std::string_view text, std::string_view open = ".GS") {
  const GridMap map = test::must(read_map(text, open));
  std::string drawn = std::to_string(map.size().x()) + ':';
  for (const std::uint8_t wall : map.walls()) {
    drawn += wall != 0 ? '#' : '.';
  }
  return drawn;
}

TEST_CASE("a map reads the same however it was saved") {
  for (const std::string_view text : {
           "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n",
           "type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.GS@\r\nOTW.",
           "\xEF\xBB\xBFtype octile\rheight 2\rwidth 4\rmap\r.GS@\rOTW.\r\r",
           "\nType Octile\nWidth\t4 \n  HEIGHT   2\n\nMap\n.GS@  \nOTW.\t\n\n \n",
       }) {
    CHECK(walls_in(text) == "4:...####.");
    CHECK(walls_in(text, "W") == "4:######.#");
  }
}

TEST_CASE("a bad map is an error that names the cause and the line") {
  const std::string head = "type octile\nheight 2\nwidth 3\nmap\n";
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {head + "...\n..\n", "line 6: row 1 has 2 cells, but the width is 3"},
           {head + "....\n...\n", "line 5: row 0 has 4 cells"},
           {head + "...\n", "ends after 1 of its 2 rows"},
           {head + "...\n...\n...\n", "line 7: there are more rows"},
           {head + "...\n.x.\n", "line 6: cell 1 of row 1 is none of"},
           {"height 2\nmap\n", "line 2: the header has no width"},
           {"height 2\nheight 2\n", "given twice"},
           {"height 99999999999\n", "line 1: the height must be a whole number from 1 to 65536"},
           {"width -3\n", "not '-3'"},
           {"height 60000\nwidth 60000\nmap\n", "past the limit"},
           {"height 9000\nwidth 9000\nmap\n", "ends after 0 of"},
           {"type hex\n", "expected 'type octile'"},
           {"", "no 'map' line"},
           {std::string("t\0y\0", 4), "UTF-16"},
       }) {
    CHECK(test::fails_with(read_map(text), words));
  }
}

TEST_CASE("scenarios read the same with tabs or spaces, either version, and any line ending") {
  for (const std::string_view text : {
           "version 1\n0\ta.map\t9\t8\t1\t2\t3\t4\t2.5\n1\ta.map\t9\t8\t8\t7\t0\t0\t11\n",
           "version 1.0\r\n0 a.map 9 8 1 2 3 4 2.50\r\n1  a.map 9 8 8 7 0 0 11.00",
           "Version 1\n0\tmy maps/a 2.map\t9\t8\t1\t2\t3\t4\t2.5\t\n1 a 9 8 8 7 0 0 11\n\n",
       }) {
    const auto all = test::must(read_scenarios(text, {9, 8}));
    REQUIRE(all.size() == 2);
    CHECK((all[0].start == Vec2i(1, 2) && all[0].goal == Vec2i(3, 4)));
    CHECK(all[0].optimal_length == 2.5);
    CHECK((all[1].start == Vec2i(8, 7) && all[1].line == 3));
  }
}

TEST_CASE("a bad scenario is an error that names the cause and the line") {
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {"0 a 9 8 1 2 3 4 5\n", "does not start with 'version 1'"},
           {"version 2\n", "'version 1'"},
           {"version 1\n0 a 9 8 1 2 3 4\n", "line 2: expected nine fields"},
           {"version 1\n0 a 8 9 1 2 3 4 5\n", "line 2: it is for a map of 8 by 9, not 9 by 8"},
           {"version 1\n0 a 9 8 1 2 9 4 5\n", "cell (9, 4) is outside"},
           {"version 1\n0 a 9 8 1.5 2 3 4 5\n", "start x must be a whole number"},
           {"version 1\n0 a 9 8 1 2 3 4 2,5\n", "optimal length must be a number"},
           {"version 1\n0 a 9 8 1 2 3 4 nan\n", "not 'nan'"},
       }) {
    CHECK(test::fails_with(read_scenarios(text, {9, 8}), words));
  }
}

}  // namespace
