// The driver on a platform with no simulation behind it: registers, video memory and a ring reader.
#include "firmware/include/warploom/driver.h"

#include <gmock/gmock.h>

#include <cstring>
#include <list>
#include <map>
#include <optional>
#include <random>
#include <vector>

namespace {

constexpr std::uint64_t kPage = 4096;
constexpr std::uint64_t kMiB = 1 << 20;
constexpr std::uint64_t kLarge = 2 * kMiB;
constexpr std::uint64_t kBase = 0x1000'0000;

struct Translation {
  std::uint64_t physical;
  std::uint64_t pageBytes;
  bool inHost;

  bool operator==(const Translation&) const = default;
};

class Driver : public testing::Test {
 protected:
  WlStatus open() {
    const WlPlatform platform = {
        .context = this,
        .read = [](void* self, std::uint32_t offset, std::uint32_t* words,
                   std::size_t count) { std::memcpy(words, from(self).at(offset), 4 * count); },
        .write = [](void* self, std::uint32_t offset, const std::uint32_t* words,
                    std::size_t count) { std::memcpy(from(self).at(offset), words, 4 * count); },
        .mapDma =
            [](void* self, const void* start, std::size_t, bool) {
              ++from(self).dmaRanges;
              return std::uint64_t{reinterpret_cast<std::uintptr_t>(start)};
            },
        .unmapDma = [](void* self, std::uint64_t) { --from(self).dmaRanges; },
        .waitForInterrupt = [](void* self) { return from(self).consumeRing(); },
        .readDram = nullptr,
        .writeDram = nullptr};
    return wlOpen(device, &platform);
  }

  // Walks the tables as the manual describes them, without the driver's helpers.
  std::optional<Translation> translate(std::uint64_t address) {
    std::uint64_t table = registers[WL_REG_PAGE_TABLE_LOW];
    for (int shift = 39; shift >= 12; shift -= 9) {
      std::uint64_t entry = 0;
      std::memcpy(&entry, &memory.at(table + 8 * (address >> shift & 511)), 8);
      if ((entry & 1) == 0) break;
      table = entry & ~std::uint64_t{0xfff};
      const std::uint64_t span = std::uint64_t{1} << shift;
      if ((entry & 8) != 0) return Translation{table + address % span, span, (entry & 4) != 0};
    }
    return std::nullopt;
  }

  std::map<std::uint32_t, std::uint32_t> registers = {
      {WL_REG_ID, WL_DEVICE_ID}, {WL_REG_VERSION, 1},    {WL_REG_SM_COUNT, 2},
      {WL_REG_WARPS_PER_SM, 24}, {WL_REG_WARP_SIZE, 32}, {WL_REG_MEMORY_MEGABYTES, 32}};
  std::vector<std::uint8_t> memory = std::vector<std::uint8_t>(32 * kMiB, 0xff);
  std::vector<std::vector<std::uint32_t>> packets;  // with their headers, but no fences
  int dmaRanges = 0;
  std::unique_ptr<WlDevice> storage = std::make_unique<WlDevice>();
  WlDevice* device = storage.get();

 private:
  static Driver& from(void* self) { return *static_cast<Driver*>(self); }

  void* at(std::uint32_t offset) {
    registers[WL_REG_RESET] = 0;  // a reset is over at once
    if (offset < WL_WINDOW_OFFSET) return &registers[offset];
    return &memory.at(registers[WL_REG_WINDOW] * WL_WINDOW_BYTES + offset - WL_WINDOW_OFFSET);
  }

  // The slowest GPU there could be: it works only while the driver waits.
  bool consumeRing() {
    const std::uint32_t* ring = device->first.ring;
    bool interrupts = false;
    std::uint32_t& get = registers[WL_REG_RING_GET];
    while (get != registers[WL_REG_RING_PUT]) {
      std::vector<std::uint32_t> packet(1 + (ring[get] & 0xffff));
      for (std::uint32_t& word : packet) {
        word = ring[get];
        get = (get + 1) % registers[WL_REG_RING_WORDS];
      }
      if (packet[0] >> 16 == WL_PACKET_FENCE) {
        registers[WL_REG_FENCE] = packet[1];
        interrupts = true;
      } else {
        packets.push_back(packet);
      }
    }
    return interrupts;
  }
};

TEST_F(Driver, RefusesAnotherDeviceOrVersion) {
  registers[WL_REG_VERSION] = 2;
  EXPECT_EQ(open(), WL_NO_DEVICE);
  registers[WL_REG_VERSION] = 1;
  registers[WL_REG_ID] = 0xffff'ffff;
  EXPECT_EQ(open(), WL_NO_DEVICE);
  EXPECT_EQ(dmaRanges, 0);
}

TEST_F(Driver, UsesLargePagesWhereTheyFit) {
  ASSERT_EQ(open(), WL_OK);
  WlBuffer first{};
  WlBuffer buffer{};
  ASSERT_EQ(wlAllocate(device, &first, 2 * kBase, 1), WL_OK);
  // One small page, two large ones, and a part of a small one.
  ASSERT_EQ(wlAllocate(device, &buffer, kBase - kPage, kPage + 2 * kLarge + 1), WL_OK);
  EXPECT_EQ(translate(kBase - kPage - 1), std::nullopt);
  EXPECT_EQ(translate(kBase - 1), (Translation{kLarge - 1, kPage, false}));
  EXPECT_EQ(translate(kBase), (Translation{kLarge, kLarge, false}));
  EXPECT_EQ(translate(kBase + 2 * kLarge - 1), (Translation{3 * kLarge - 1, kLarge, false}));
  EXPECT_EQ(translate(kBase + 2 * kLarge), (Translation{3 * kLarge, kPage, false}));
  EXPECT_EQ(translate(kBase + 2 * kLarge + kPage), std::nullopt);
}

TEST_F(Driver, HandsOutEveryFreeByteAndNoMore) {
  ASSERT_EQ(open(), WL_OK);
  const std::uint64_t all = wlFreeBytes(device);
  EXPECT_EQ(all, 32 * kMiB - kMiB - 32 * kMiB / 256);
  WlBuffer buffer{};
  WlBuffer more{};
  EXPECT_EQ(wlAllocate(device, &buffer, kBase, all + 1), WL_OUT_OF_MEMORY);
  EXPECT_EQ(wlAllocate(device, &buffer, kBase, ~std::uint64_t{0}), WL_OUT_OF_MEMORY);
  // At this address large pages would waste room, so it takes small ones.
  ASSERT_EQ(wlAllocate(device, &buffer, kBase + kPage, all), WL_OK);
  EXPECT_EQ(translate(kBase + all), (Translation{all - kPage, kPage, false}));
  EXPECT_EQ(wlFreeBytes(device), 0);
  EXPECT_EQ(wlAllocate(device, &more, 2 * kBase, 1), WL_OUT_OF_MEMORY);
  ASSERT_EQ(wlFree(device, &buffer), WL_OK);
  EXPECT_EQ(wlFreeBytes(device), all);
}

TEST_F(Driver, RefusesBadRanges) {
  ASSERT_EQ(open(), WL_OK);
  WlBuffer buffer{};
  WlBuffer other{};
  ASSERT_EQ(wlAllocate(device, &buffer, kBase, 2 * kPage), WL_OK);
  EXPECT_EQ(wlAllocate(device, &other, kBase + kPage, 1), WL_INVALID);
  EXPECT_EQ(wlAllocate(device, &other, kBase - kPage, kPage + 1), WL_INVALID);
  EXPECT_EQ(wlAllocate(device, &other, 2 * kBase + 1, 1), WL_INVALID);
  EXPECT_EQ(wlAllocate(device, &other, 2 * kBase, 0), WL_INVALID);
  EXPECT_EQ(wlAllocate(device, &other, WL_DRIVER_ADDRESS - kPage, kPage + 1), WL_INVALID);
  EXPECT_EQ(wlMapHost(device, &other, 2 * kBase, reinterpret_cast<void*>(8), 1), WL_INVALID);
  EXPECT_EQ(wlFree(device, &other), WL_INVALID);
  EXPECT_EQ(wlFree(device, &buffer), WL_OK);
  EXPECT_EQ(wlFree(device, &buffer), WL_INVALID);
}

TEST_F(Driver, MapsHostMemoryAndInvalidatesAfterUnmappingIt) {
  ASSERT_EQ(open(), WL_OK);
  WlBuffer buffer{};
  constexpr std::uint64_t kBus = 0x7f00'0000'0000;
  ASSERT_EQ(wlMapHost(device, &buffer, kBase, reinterpret_cast<void*>(kBus), kLarge + 1), WL_OK);
  EXPECT_EQ(translate(kBase + 5), (Translation{kBus + 5, kLarge, true}));
  EXPECT_EQ(translate(kBase + kLarge), (Translation{kBus + kLarge, kPage, true}));
  EXPECT_EQ(dmaRanges, 2);  // with the ring
  ASSERT_EQ(wlFree(device, &buffer), WL_OK);
  ASSERT_EQ(wlFinish(device), WL_OK);
  EXPECT_EQ(translate(kBase), std::nullopt);
  EXPECT_EQ(dmaRanges, 1);
  EXPECT_THAT(packets, testing::ElementsAre(testing::ElementsAre(0x4'0001, WL_INVALIDATE_TLBS)));
}

TEST_F(Driver, RunningOutOfTablesChangesNothingAndFreeingGivesThemBack) {
  ASSERT_EQ(open(), WL_OK);
  std::list<WlBuffer> buffers(1);
  std::uint64_t address = 0;
  // Each needs two tables of its own, of the 288 that there are.
  while (wlAllocate(device, &buffers.back(), address += 1024 * kMiB, 1) == WL_OK) {
    buffers.emplace_back();
  }
  EXPECT_EQ(buffers.size() - 1, (288 - 2) / 2);
  EXPECT_EQ(translate(address), std::nullopt);
  ASSERT_EQ(wlFree(device, &buffers.front()), WL_OK);
  // This would need three.
  EXPECT_EQ(wlAllocate(device, &buffers.back(), address + kLarge - kPage, 2 * kPage),
            WL_OUT_OF_MEMORY);
  EXPECT_EQ(translate(address + kLarge - kPage), std::nullopt);
  EXPECT_EQ(wlAllocate(device, &buffers.back(), address, 1), WL_OK);
}

TEST_F(Driver, RandomBuffersNeverShareAPageOrLeaveOneMapped) {
  ASSERT_EQ(open(), WL_OK);
  std::mt19937 random(1);
  std::list<WlBuffer> buffers;
  constexpr std::uint64_t kFirst = 512 * 1024 * kMiB - 8 * kMiB;  // across an edge at every level
  constexpr std::uint64_t kPages = 24 * kMiB / kPage;
  for (int round = 0; round < 40; ++round) {
    for (int step = 0; step < 20; ++step) {
      const std::uint64_t bytes = 1 + random() % (random() % 2 == 0 ? 6 * kMiB : 8 * kPage);
      const std::uint64_t address = kFirst + random() % (16 * kMiB / kPage) * kPage;
      if (wlAllocate(device, &buffers.emplace_back(), address, bytes) != WL_OK) buffers.pop_back();
    }
    std::erase_if(buffers, [&](WlBuffer& buffer) {
      return random() % 2 == 0 && wlFree(device, &buffer) == WL_OK;
    });

    std::vector<bool> wanted(kPages);
    for (const WlBuffer& buffer : buffers) {
      std::fill_n(wanted.begin() + (buffer.address - kFirst) / kPage, buffer.bytes / kPage, true);
    }
    std::vector<bool> taken(memory.size() / kPage);
    for (std::uint64_t page = 0; page < kPages; ++page) {
      const auto found = translate(kFirst + page * kPage);
      ASSERT_EQ(found.has_value(), wanted[page]);
      if (!found) continue;
      ASSERT_FALSE(taken.at(found->physical / kPage));
      taken[found->physical / kPage] = true;
    }
  }
}

TEST_F(Driver, AFullRingLosesNoPacket) {
  ASSERT_EQ(open(), WL_OK);
  std::vector<std::uint8_t> arguments(WL_MAX_PARAMETER_BYTES + 1);
  WlLaunchPacket launch{};
  constexpr unsigned kLaunches = 300;
  for (launch.gridX = 0; launch.gridX < kLaunches; ++launch.gridX) {
    launch.parameterBytes = 1 + launch.gridX * 997 % WL_MAX_PARAMETER_BYTES;
    std::fill(arguments.begin(), arguments.end(), launch.gridX);
    ASSERT_EQ(wlLaunch(device, &launch, arguments.data()), WL_OK);
  }
  launch.parameterBytes = arguments.size();
  EXPECT_EQ(wlLaunch(device, &launch, arguments.data()), WL_INVALID);
  ASSERT_EQ(wlFinish(device), WL_OK);

  ASSERT_EQ(packets.size(), 2 * kLaunches);
  for (unsigned i = 0; i < kLaunches; ++i) {
    EXPECT_THAT(packets[2 * i], testing::ElementsAre(0x4'0001, WL_INVALIDATE_DATA));
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(&packets[2 * i + 1][1]);
    std::memcpy(&launch, bytes, sizeof launch);
    EXPECT_EQ(launch.gridX, i);
    bytes += sizeof launch;
    EXPECT_EQ(std::count(bytes, bytes + launch.parameterBytes, i % 256), launch.parameterBytes);
  }
}

TEST_F(Driver, LocalMemoryCoversEveryThreadThatTheChipHolds) {
  ASSERT_EQ(open(), WL_OK);
  const std::uint64_t before = wlFreeBytes(device);
  WlLaunchPacket launch{};
  for (const std::uint32_t bytes : {64, 1024, 8}) {
    launch.localBytes = bytes;
    ASSERT_EQ(wlLaunch(device, &launch, nullptr), WL_OK);
  }
  EXPECT_EQ(before - wlFreeBytes(device), 1024 * 2 * 24 * 32);
  EXPECT_NE(translate(WL_DRIVER_ADDRESS + 1024 * 2 * 24 * 32 - 1), std::nullopt);
  launch.localBytes = 1 << 20;
  EXPECT_EQ(wlLaunch(device, &launch, nullptr), WL_OUT_OF_MEMORY);
}

TEST_F(Driver, FencesCountOnWhenTheRegisterWraps) {
  registers[WL_REG_FENCE] = 0xffff'fffe;
  ASSERT_EQ(open(), WL_OK);
  for (int i = 0; i < 4; ++i) {
    WlFence fence = 0;
    ASSERT_EQ(wlFill(device, kBase, 0, 1), WL_OK);
    ASSERT_EQ(wlFence(device, &fence), WL_OK);
    EXPECT_EQ(wlPoll(device, fence), WL_NOT_READY);
    EXPECT_EQ(wlPoll(device, fence - 1), WL_OK);
    EXPECT_EQ(wlPoll(device, fence + 1), WL_INVALID);
    EXPECT_EQ(wlWait(device, fence), WL_OK);
  }
}

}  // namespace
