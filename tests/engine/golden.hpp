#pragma once

#include <cstdint>

namespace engine {

/// A scene's hash after its last step. It changes only when a module's results are meant to.
struct Golden {
  std::uint64_t fresh;
  /// Played on from the fixture. The two differ if results have changed since that was saved.
  std::uint64_t from_fixture = fresh;
};

inline constexpr Golden golden_hashes[]{
    {0x82F052B43E12F5F2},                      // matching
    {0xC5D4805BFCE5D749},                      // targeting
    {0x943C6753A36A5179},                      // behavior
    {0xBA1702F3AE6B8483, 0x2D144A191E04731B},  // interaction
    {0x71ACFD54D26A6B47},                      // field
    {0xE710E97C76671619},                      // scent
    {0x0E7D587EA0B7CCF5, 0x340576444014F3CC},  // assembly
    {0x236F9C16BB5F6811},                      // ports
    {0x343EDDF9971E9E14},                      // fixed-step
    {0x1650425B853DC3AE},                      // plans
    {0x8C04B70539C630CA},                      // society
    {0x341ADADC8AAC48CA},                      // routes
    {0x476A837CD4517FA6},                      // crew
    {0x9D3E041655883CF0},                      // large-targeting
    {0xC2B9F3D0AE6A2AF9},                      // large-interaction
    {0xE1D0F068B3E2341B},                      // large-field
    {0xBF06A778F9ABFB81},                      // large-scent
    {0xCC15497DED490A88},                      // large-assembly
    {0x1755242518426774},                      // large-planning
};

/// Of the bytes of a sweep's table, and of a recording.
inline constexpr std::uint64_t golden_table = 0x48FA14BC8EA76759;
inline constexpr std::uint64_t golden_recording = 0xD4F2B2275CE19C88;

}  // namespace engine
