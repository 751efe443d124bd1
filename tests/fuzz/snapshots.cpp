#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <throng/core/hash.hpp>
#include "target.hpp"

namespace fuzz {
namespace {

constexpr std::size_t header_size = throng::detail::SnapshotHeader::stored_size;
constexpr std::size_t word = sizeof(std::uint64_t);

std::span<const std::byte> bytes_of(std::string_view text) {
  return std::as_bytes(std::span(text));
}

std::string text_of(const throng::Snapshot& snapshot) {
  return {reinterpret_cast<const char*>(snapshot.data()), snapshot.size()};
}

/// The magic number and the kind.
std::string_view label_of(std::string_view snapshot) { return snapshot.substr(0, 24); }

void seal(char* snapshot, std::size_t size) {
  if (size >= header_size + word) {
    const std::uint64_t payload = size - header_size - word;
    std::memcpy(snapshot + header_size - word, &payload, word);
    const std::uint64_t checksum = throng::hash_bytes(bytes_of({snapshot, size - word}));
    std::memcpy(snapshot + size - word, &checksum, word);
  }
}

/// With the sizes and checksums made right, also those of snapshots within it. Its block is no
/// longer than it is, so that the sanitizer sees a read past the end.
std::vector<char> sealed(std::string_view input) {
  std::vector<char> snapshot(input.begin(), input.end());
  for (std::size_t at = input.size();
       (at = input.rfind("THRONG\r\n", at - 1)) < input.size() && at >= header_size + word;) {
    std::uint64_t size = 0;
    std::memcpy(&size, &snapshot[at - word], word);
    seal(&snapshot[at], size <= input.size() - at ? size : 0);
  }
  seal(snapshot.data(), snapshot.size());
  return snapshot;
}

/// A scene's object, which serves until it accepts an input. So refusals cost no set-up.
class Subject {
 public:
  explicit Subject(const engine::Scene& scene)
      : scene_(scene), self_(scene.create({}), scene.destroy), hash_(scene.hash(self_.get())) {
    label_ = label_of(text_of(scene_.save(self_.get())));
  }

  [[nodiscard]] bool is_for(std::string_view input) const { return label_of(input) == label_; }

  void read(std::string_view input) {
    if (!scene_.restore(self_.get(), bytes_of(input))) {
      require(scene_.hash(self_.get()) == hash_, "a refused snapshot changes nothing");
      return;
    }
    for (int number = 0; number < 3; ++number) {
      attempt(scene_.step(self_.get(), number));
    }
    attempt(scene_.save(self_.get()));
    self_.reset(scene_.create({}));
  }

  void add_seeds(std::vector<std::string>& seeds) {
    for (int number = 0; number < 12; ++number) {
      seeds.push_back(text_of(scene_.save(self_.get())));
      require(scene_.step(self_.get(), number).ok(), "a scene plays");
    }
  }

 private:
  engine::Scene scene_;
  std::unique_ptr<void, void (*)(void*)> self_;
  std::uint64_t hash_;
  std::string label_;
};

void read_snapshot(std::vector<Subject>& subjects, std::string_view input) {
  const std::vector<char> snapshot = sealed(input);
  bool known = false;
  for (Subject& subject : subjects) {
    if (subject.is_for(input)) {
      known = true;
      subject.read({snapshot.data(), snapshot.size()});
    }
  }
  if (!known) {
    subjects.front().read(input);
    subjects.front().read({snapshot.data(), snapshot.size()});
  }
}

}  // namespace

Target snapshots_of(std::vector<engine::Scene> scenes) {
  const auto seeds = [scenes] {
    std::vector<std::string> all;
    for (const engine::Scene& scene : scenes) {
      Subject(scene).add_seeds(all);
    }
    return all;
  };
  const auto read = [scenes = std::move(scenes)](std::string_view input) {
    static std::vector<Subject> subjects(scenes.begin(), scenes.end());  // a process has one target
    read_snapshot(subjects, input);
  };
  return {seeds, read};
}

}  // namespace fuzz
