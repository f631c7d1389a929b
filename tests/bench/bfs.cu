// Breadth-first search of a random graph, a launch for each level: lists of uneven length, and
// accesses that do not coalesce. Usage: bfs NODES
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int kUnseen = -1;

struct Graph {
  std::vector<int> firstEdge, targets;
};

// Most nodes have up to 8 edges, and one in sixteen up to 64.
Graph randomGraph(int nodes) {
  unsigned state = 2463534242U;
  const auto next = [&state] {
    state = state * 1664525U + 1013904223U;
    return state >> 8;
  };
  Graph graph;
  for (int node = 0; node < nodes; node++) {
    graph.firstEdge.push_back(static_cast<int>(graph.targets.size()));
    const unsigned most = next() % 16 == 0 ? 64 : 8;
    for (unsigned edges = next() % most + 1; edges > 0; edges--) {
      graph.targets.push_back(static_cast<int>(next() % nodes));
    }
  }
  graph.firstEdge.push_back(static_cast<int>(graph.targets.size()));
  return graph;
}

std::vector<int> levelsOnHost(const Graph& graph, int nodes) {
  std::vector<int> levels(nodes, kUnseen), queue = {0};
  levels[0] = 0;
  for (size_t at = 0; at < queue.size(); at++) {
    const int node = queue[at];
    for (int edge = graph.firstEdge[node]; edge < graph.firstEdge[node + 1]; edge++) {
      const int target = graph.targets[edge];
      if (levels[target] != kUnseen) continue;
      levels[target] = levels[node] + 1;
      queue.push_back(target);
    }
  }
  return levels;
}

__global__ void bfs(int nodes, int level, const int* firstEdge, const int* targets, int* levels,
                    int* grew) {
  const int node = blockIdx.x * blockDim.x + threadIdx.x;
  if (node >= nodes || levels[node] != level) return;
  for (int edge = firstEdge[node]; edge < firstEdge[node + 1]; edge++) {
    const int target = targets[edge];
    if (levels[target] == kUnseen) {
      levels[target] = level + 1;
      *grew = 1;
    }
  }
}

int* onDevice(const std::vector<int>& values) {
  int* device = nullptr;
  cudaMalloc((void**)&device, values.size() * sizeof(int));
  cudaMemcpy(device, values.data(), values.size() * sizeof(int), cudaMemcpyHostToDevice);
  return device;
}

int main(int argc, char** argv) {
  const int nodes = argc > 1 ? atoi(argv[1]) : 4096;
  if (nodes <= 0) {
    printf("usage: bfs NODES\n");
    return 2;
  }
  const Graph graph = randomGraph(nodes);
  std::vector<int> levels(nodes, kUnseen);
  levels[0] = 0;
  const int* firstEdge = onDevice(graph.firstEdge);
  const int* targets = onDevice(graph.targets);
  int* deviceLevels = onDevice(levels);
  int* deviceGrew = onDevice({0});

  cudaError_t error = cudaSuccess;
  for (int level = 0, grew = 1; grew != 0 && error == cudaSuccess; level++) {
    grew = 0;
    cudaMemcpy(deviceGrew, &grew, sizeof grew, cudaMemcpyHostToDevice);
    bfs<<<(nodes + 255) / 256, 256>>>(nodes, level, firstEdge, targets, deviceLevels, deviceGrew);
    error = cudaMemcpy(&grew, deviceGrew, sizeof grew, cudaMemcpyDeviceToHost);
  }
  cudaMemcpy(levels.data(), deviceLevels, nodes * sizeof(int), cudaMemcpyDeviceToHost);
  const bool passed = error == cudaSuccess && levels == levelsOnHost(graph, nodes);
  printf("bfs %s n=%d\n", passed ? "PASS" : "FAIL", nodes);
  return passed ? 0 : 1;
}
