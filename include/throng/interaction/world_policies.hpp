#pragma once

#include <type_traits>
#include <throng/interaction/cast.hpp>
#include <throng/interaction/observer.hpp>
#include <throng/interaction/sequential.hpp>
#include <throng/interaction/space.hpp>

namespace throng {
namespace detail::ioda {

template <class T>
inline constexpr bool is_score_list = false;
template <class... Ss>
inline constexpr bool is_score_list<Scores<Ss...>> = true;

template <bool Matches, class Policy>
struct Candidate {};

template <class Default, class... Candidates>
struct Pick : std::type_identity<Default> {};

template <class Default, bool Matches, class Policy, class... Rest>
struct Pick<Default, Candidate<Matches, Policy>, Rest...>
    : std::conditional_t<Matches, std::type_identity<Policy>, Pick<Default, Rest...>> {};

template <class... Ps>
struct ChosenPolicies {
  static_assert((0 + ... + SpacePolicy<Ps>) <= 1 && (0 + ... + SchedulePolicy<Ps>) <= 1 &&
                    (0 + ... + is_score_list<Ps>) <= 1 && (0 + ... + ObserverPolicy<Ps>) <= 1,
                "a world takes at most one space, one schedule, one Scores and one observer");

  using Space = typename Pick<Continuous<>, Candidate<SpacePolicy<Ps>, Ps>...>::type;
  using Schedule = typename Pick<Sequential, Candidate<SchedulePolicy<Ps>, Ps>...>::type;
  using ScoreList = typename Pick<Scores<>, Candidate<is_score_list<Ps>, Ps>...>::type;
  using Observer = typename Pick<Unobserved, Candidate<ObserverPolicy<Ps>, Ps>...>::type;
};

}  // namespace detail::ioda

template <class P>
concept WorldPolicy =
    SpacePolicy<P> || SchedulePolicy<P> || ObserverPolicy<P> || detail::ioda::is_score_list<P>;

}  // namespace throng
