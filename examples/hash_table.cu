// Counts 64-bit keys in an open-addressed hash table, whose slots are claimed by compare-and-swap.
#include <map>

#include "example.hpp"

using Key = unsigned long long;  // never 0, which marks an empty slot

struct Table {
  Key* keys;
  unsigned* counts;
  unsigned slots;

  __device__ unsigned home(Key key) const {
    key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9ULL;
    key = (key ^ key >> 27) * 0x94d049bb133111ebULL;
    return (key ^ key >> 31) % slots;
  }
  __device__ unsigned after(unsigned slot) const { return (slot + 1) % slots; }
};

__global__ void insert(Table table, const Key* keys, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (unsigned slot = table.home(keys[i]);; slot = table.after(slot)) {
    const Key found = atomicCAS(&table.keys[slot], 0, keys[i]);
    if (found != 0 && found != keys[i]) continue;
    atomicAdd(&table.counts[slot], 1);
    return;
  }
}

__global__ void look_up(Table table, const Key* keys, unsigned* counts, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned slot = table.home(keys[i]);
  while (table.keys[slot] != 0 && table.keys[slot] != keys[i]) slot = table.after(slot);
  counts[i] = table.counts[slot];
}

int main() {
  const int distinct = 2000, n = 4000;
  const unsigned slots = 3001;
  const auto queries = randomVector<Key>(distinct, 1, 1.8e19);
  std::vector<Key> keys(n);
  std::map<Key, unsigned> expected;
  for (Key& key : keys) ++expected[key = queries[randomValue<int>(0, distinct)]];

  DeviceArray<Key> slotKeys(slots), deviceKeys(keys), deviceQueries(queries);
  DeviceArray<unsigned> slotCounts(slots), deviceCounts(distinct);
  const Table table{slotKeys, slotCounts, slots};
  insert<<<blocksFor(n, 128), 128>>>(table, deviceKeys, n);
  look_up<<<blocksFor(distinct, 128), 128>>>(table, deviceQueries, deviceCounts, distinct);

  Verdict verdict("hash_table");
  const auto counts = deviceCounts.toHost();
  for (int i = 0; i < distinct; ++i) verdict.equal(counts[i], expected[queries[i]]);
  return verdict.report();
}
