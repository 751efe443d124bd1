#pragma once

// `Targeting`: rounds and snapshots.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <throng/targeting/city_archive.hpp>
#include <throng/targeting/queries.hpp>
#include <throng/targeting/targeting.hpp>

namespace throng {

template <class Use>
Result<> BasicTargeting<Use>::advance(double seconds) {
  if (!(seconds >= 0) || !std::isfinite(now() + seconds)) {
    return Error{ErrorCode::invalid_argument, "time cannot advance by ", seconds, " seconds"};
  }
  city_.now += seconds;
  city_.end_kicks();
  return {};
}

template <class Use>
Result<Progress> BasicTargeting<Use>::update(Budget budget) {
  if (handed_over_) {
    return Error{ErrorCode::invalid_state, "a round is with a worker: commit it before an update"};
  }
  clear_changes();
  if (redo_ > 0) {
    Meter done_before(Budget::units(std::exchange(redo_, 0)));
    round_.run(done_before);
  }
  Meter meter(budget);
  Result<> outcome;
  while (outcome && !settled()) {
    if (!city_.round.open) {
      if (!meter.allow()) {
        break;
      }
      open_round();
    }
    const std::uint64_t before = meter.spent();
    const bool ended = round_.run(meter);
    city_.round.spent += meter.spent() - before;
    if (!ended || (round_.outcome() && !meter.allow())) {
      break;
    }
    outcome = publish();
  }
  THRONG_TRY(outcome);
  report_changes();
  return meter.progress(settled());
}

template <class Use>
bool BasicTargeting<Use>::begin_round() {
  if (settled() || handed_over_) {
    return false;
  }
  if (!city_.round.open) {
    open_round();
  }
  redo_ = 0;
  handed_over_ = true;
  return true;
}

template <class Use>
Progress BasicTargeting<Use>::work(Budget budget) {
  if (!handed_over_) {
    return {};
  }
  Meter meter(budget);
  const bool ended = round_.run(meter);
  work_done_.value = ended;
  return meter.progress(ended);
}

template <class Use>
Result<> BasicTargeting<Use>::commit() {
  if (handed_over_ && !can_commit()) {
    return Error{ErrorCode::invalid_state, "the round's work is not done yet"};
  }
  work_done_.value = false;
  clear_changes();
  if (std::exchange(handed_over_, false)) {
    THRONG_TRY(publish());
  }
  report_changes();
  return {};
}

template <class Use>
void BasicTargeting<Use>::open_round() {
  city_.freeze();
  round_.begin(city_.frozen(), city_.round.dirt);
}

template <class Use>
Result<> BasicTargeting<Use>::publish() {
  if (const Result<>& outcome = round_.outcome(); !outcome) {
    city_.abandon();
    round_.forget();
    return outcome.error().at("activity '", name(ActivityId{round_.activity()}), "'");
  }
  commit_(city_, round_.draft());
  return {};
}

template <class Use>
void BasicTargeting<Use>::clear_changes() {
  changes_.clear();
  ++edition_;
}

template <class Use>
void BasicTargeting<Use>::report_changes() {
  changes_.reserve(city_.told.capacity());
  city_.untold.for_each([&](std::uint32_t index) {
    const Target held = target_at(city_.seating.targets[index], city_.pois);
    if (const Target told = std::exchange(city_.told[index], held); told != held) {
      changes_.push_back({city_.agents[index].id, city_.agents[index].handle, told, held});
    }
  });
  city_.untold.clear();
}

template <class Use>
Snapshot BasicTargeting<Use>::save() const {
  using detail::targeting::snapshot_format;
  return save_snapshot(snapshot_format, detail::targeting::SavedCity(city_), city_.memory);
}

template <class Use>
std::uint64_t BasicTargeting<Use>::state_hash() const {
  using detail::targeting::snapshot_format;
  return hash_state(snapshot_format, detail::targeting::SavedCity(city_));
}

template <class Use>
Result<> BasicTargeting<Use>::restore(std::span<const std::byte> bytes) {
  if (handed_over_) {
    return Error{ErrorCode::invalid_state, "a round is with a worker: commit it before a restore"};
  }
  detail::targeting::LoadedCity loaded(city_);
  THRONG_TRY(load_snapshot(detail::targeting::snapshot_format, bytes, loaded));
  city_ = std::move(loaded.city);
  clear_changes();
  ++edition_;
  round_.forget();
  redo_ = city_.round.open ? city_.round.spent : 0;
  if (city_.round.open) {
    round_.begin(city_.frozen(), city_.round.dirt);
  }
  return {};
}

}  // namespace throng
