#pragma once

#include <array>
#include <cstdint>

namespace engine {

/// Each scene's hash after its last step. One changes only when a module's results are meant to.
inline constexpr std::array<std::uint64_t, 8> golden_hashes{
    0x82F052B43E12F5F2,  // matching
    0xC5D4805BFCE5D749,  // targeting
    0x943C6753A36A5179,  // behavior
    0x58FD5D1FE2DDCAE5,  // interaction
    0x71ACFD54D26A6B47,  // field
    0xD596A5AF0276C450,  // scent
    0x340576444014F3CC,  // assembly
    0x236F9C16BB5F6811,  // ports
};

}  // namespace engine
