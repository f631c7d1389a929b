// Packed records, bit fields, copies at every alignment and a search tree.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { kNodes = 200 };

struct __attribute__((packed)) Record {
  int8_t small;
  int32_t key;
  int16_t half;
  signed field : 11;
  unsigned flags : 5;
};

struct Node {
  struct Record record;
  struct Node* children[2];
};

static void insert(struct Node** place, struct Node* node) {
  while (*place != NULL) place = &(*place)->children[node->record.key > (*place)->record.key];
  *place = node;
}

static int print(const struct Node* node) {
  if (node == NULL) return 0;
  const int left = print(node->children[0]);
  const struct Record record = node->record;
  printf("%ld %d %d %d %d\n", (long)record.key, record.small, record.half, record.field,
         record.flags);
  const int right = print(node->children[1]);
  return 1 + (left > right ? left : right);
}

int main(void) {
  static struct Node nodes[kNodes];
  static uint8_t noise[kNodes + 64];
  uint32_t state = 7;
  for (size_t n = 0; n < sizeof noise; ++n) {
    state = state * 1664525 + 1013904223;
    noise[n] = state >> 24;
  }
  struct Node* root = NULL;
  for (int n = 0; n < kNodes; ++n) {
    memmove(noise + n + n % 5, noise + n + n % 3, n % 40);
    memcpy(&nodes[n].record, noise + n, sizeof(struct Record));
    insert(&root, &nodes[n]);
  }
  return print(root);
}
