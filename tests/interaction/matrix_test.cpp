#include <locale>
#include <sstream>
#include <string>
#include "interaction/pond.hpp"

namespace {

using namespace pond;
using test::fails_with;
using test::must;

std::string loaded(std::string_view file) {
  Pond<> world;
  const auto result = world.matrix().load(file);
  return result ? std::string(world.matrix().text()) : result.error().c_str();
}

bool refused(std::string_view file, std::string_view words) {
  return fails_with(Pond<>().matrix().load(file), words);
}

constexpr std::string_view clean_matrix =
    "Pike Eat 10 Fish 0.8 BEST:Size\nFish Swim -1\nFish Touch 0 UPDATE\n";

TEST_CASE("a matrix reads the same however it was saved or typed") {
  for (const std::string_view file : {
           "Pike Eat 10 Fish 0.8 BEST:Size\nFish Swim -1\nFish Touch 0 UPDATE",
           "\xEF\xBB\xBFPike,Eat,10,Fish,0.8,BEST:Size\r\nFish,Swim,-1,,,\r\n,,,,,\r\nFish,Touch,0,"
           "UPDATE,,\r\n",
           "Source;Interaction;Priority;Target;Distance;Policy\nPike;Eat;10;Fish;0,8;BEST:Size\n;;;"
           ";;\nFish;Swim;-1;;;\nFish;Touch;0;UPDATE;;",
           ";Source;Interaction;Priority\n;Pike;Eat;10;Fish;0,8;BEST:Size\n;\"; a "
           "note\";;\n;Fish;Swim;-1;;;\n;Fish;Touch;0;UPDATE;;",
           "\"Pike\",\"Eat\",\"10\",\"Fish\",\"0,8\",\"BEST:Size\"\r\"; Fish Touch "
           "3\",,\r\"Fish\",\"Swim\",\"-1\"\r,,Fish,Touch,0,,,UPDATE",
           "sep=,\n  pike\tEAT 10.0 (fish .8 best:size)\n\t# note\n+ FISH swim -1 nobody "
           "0\n-----\n+fish touch +0 update",
           "; Pike Eat 3 Fish 1\n;Fish Swim 2\n;; a note; more of it\n// c\nPike\xC2\xA0"
           "Eat 10 Fish 8e-1 BEST:Size\n'Fish' Swim -1 nobody\nFish Touch 0 UPDATE",
           "Fish Hold 1 Fish Infinity\nPike Eat 10 Fish 0.8 BEST:Size\n-fish hold 1 fish "
           "infinity\nFish Swim -1\nFish Swim -1\nFish Touch 0 UPDATE",
       }) {
    CAPTURE(file);
    CHECK(loaded(file) == clean_matrix);
  }
}

TEST_CASE("what is ambiguous or wrong in a matrix is an error with its line and cause") {
  CHECK(refused("\nPike,Eat,10,Fish,0,8", "line 2: '0,8' is ambiguous"));
  CHECK(refused("Pike,Eat,1,5", "line 1: '1,5' is ambiguous"));
  CHECK(refused("Pike Eat 1 Fish 1,000", "'1,000' is ambiguous"));
  CHECK(refused("Pike;Eat;1;Fish;1.000", "'1.000' is ambiguous"));
  CHECK(refused("Fish;Swim;0\n;Fish;Touch;1", "semicolon in front of line 2"));
  CHECK(refused("source,interaction,distance,target,priority", "the columns must be"));
  CHECK(refused("Sources Eat -1 Targets Infinity", "no family 'Sources'"));
  CHECK(refused("Pik Eat 1 Fish 1", "no family 'Pik'; did you mean 'Pike'?"));
  CHECK(refused("Pike Tuoch 1 Fish 1", "did you mean 'Touch'?"));
  CHECK(refused("Pike Eat 1 Fish 1 NEARST", "did you mean 'NEAREST'?"));
  CHECK(refused("Pike Eat 1 Fish 1 BEST:sise", "did you mean 'Size'?"));
  CHECK(refused("Fish Eat 1 Fish 1", "Eat cannot take the source Fish with the target Fish"));
  CHECK(refused("Pike Eat 1", "Eat cannot take the source Pike without a target"));
  CHECK(refused("Pike Eat 1 Fish", "the distance is missing"));
  CHECK(refused("Pike Eat high Fish 1", "'high' is not a number"));
  CHECK(refused("Pike Eat 1.5 Fish 1", "whole number"));
  CHECK(refused("Pike Eat 1 Fish -1", "at least 0"));
  CHECK(refused("Pike Eat 1 Fish nan", "not a number"));
  CHECK(refused("Pike Eat 1 Fish 1 ALL 3", "'3' is a field too many"));
  CHECK(refused("Fish Touch 1 UPDATE 3", "'3' is a field too many"));
  CHECK(refused("Pike Eat 1 Fish 1 NUMBER:5-2", "at least 5"));
  CHECK(refused("Pike Eat 1 Fish 1 NUMBER:-", "not a range"));
  CHECK(refused("Pike Eat 1 Fish 1 BEST", "needs a score"));
  CHECK(refused("-Fish Swim 0", "no line 'Fish Swim 0' to remove"));
  CHECK(refused(std::string_view("F\0i\0", 4), "UTF-16"));
  CHECK(refused(std::string(max_matrix_bytes + 1, ' '), "at most"));
}

TEST_CASE("a failed load changes nothing") {
  Pond<> world;
  must(world.matrix().load(clean_matrix));
  CHECK_FALSE(world.matrix().load("-Fish Swim -1\nFish Touch 2\nFish Fly 1"));
  CHECK_FALSE(world.matrix().replace("Fish Fly 1"));
  CHECK(world.matrix().text() == clean_matrix);
}

TEST_CASE("reading a matrix ignores the locale") {
  struct Comma : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Comma));
  const std::string text = loaded(clean_matrix);
  std::locale::global(before);
  CHECK(text == clean_matrix);
}

TEST_CASE("lines added by type are the lines of a file, and print as a table") {
  Pond<> world;
  must(world.matrix().add<Pike, Eat, Fish>({10, 0.8, TargetPolicy::best<Size>()}));
  must(world.matrix().add<Fish, Swim>({.priority = -1}));
  must(world.matrix().add<Fish, Touch>({.update = true}));
  CHECK(world.matrix().text() == clean_matrix);
  must(world.matrix().remove<Fish, Touch>({.update = true}));
  must(world.matrix().load("Pike Touch 1 Fish Infinity NUMBER:-3"));
  CHECK(world.matrix().table() ==
        "Source \\ Target | (self)     | Fish\n"
        "----------------+------------+---------------------------------\n"
        "Fish            | (Swim; -1) |\n"
        "----------------+------------+---------------------------------\n"
        "Pike            |            | (Eat; 10; 0.8; BEST:Size)\n"
        "                |            | (Touch; 1; Infinity; NUMBER:1-3)\n");
}

TEST_CASE("mangled matrices are read or refused, and what is read prints and reads back") {
  Random random(3);
  constexpr std::string_view letters = ",;\"'()+- \t\n:.0123456789\xC2\xA0";
  for (int round = 0; round < 3000; ++round) {
    std::string file(clean_matrix);
    for (int edits = random.between(1, 4); edits > 0; --edits) {
      file.replace(random.below(file.size()), random.below(3U), 1,
                   letters[random.below(letters.size())]);
    }
    if (Pond<> world; world.matrix().load(file)) {
      REQUIRE(loaded(world.matrix().text()) == std::string(world.matrix().text()));
    }
  }
}

TEST_CASE("the matrices of the IODA tutorials have their listed numbers of rules" *
          doctest::test_suite("data")) {
  const auto folder = test::data_path("ioda");
  if (!folder) {
    return;
  }
  std::istringstream counts(test::read_file(*folder / "RULE_COUNTS"));
  std::string name;
  int files = 0;
  for (std::size_t rules = 0; counts >> name >> rules; ++files) {
    CAPTURE(name);
    CHECK(must(parse_matrix(test::read_file(*folder / name))).size() == rules);
  }
  CHECK(files > 40);
}

}  // namespace
