// A sparse matrix times a vector, in doubles. Eight lanes share a row and add up by shuffles.
#include "example.hpp"

constexpr int kLanesPerRow = 8;

// Compressed sparse rows.
struct Matrix {
  const int* rowStarts;
  const uint16_t* columns;
  const double* values;
  int rows;
};

__global__ void spmv(Matrix matrix, const double* __restrict__ x, double* __restrict__ y) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / kLanesPerRow;
  const int lane = threadIdx.x % kLanesPerRow;
  double sum = 0;
  if (row < matrix.rows) {
    for (int i = matrix.rowStarts[row] + lane; i < matrix.rowStarts[row + 1]; i += kLanesPerRow) {
      sum += matrix.values[i] * x[matrix.columns[i]];
    }
  }
  for (int distance = kLanesPerRow / 2; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(0xffffffff, sum, distance, kLanesPerRow);
  }
  if (row < matrix.rows && lane == 0) y[row] = sum;
}

int main() {
  const int n = 601;
  std::vector<int> rowStarts{0};
  for (int row = 0; row < n; ++row) rowStarts.push_back(rowStarts.back() + randomValue<int>(0, 30));
  const auto columns = randomVector<uint16_t>(rowStarts.back(), 0, n);
  const auto values = randomVector<double>(rowStarts.back(), -1, 1);
  const auto x = randomVector<double>(n, -10, 10);

  DeviceArray<int> deviceStarts(rowStarts);
  DeviceArray<uint16_t> deviceColumns(columns);
  DeviceArray<double> deviceValues(values), deviceX(x), deviceY(n);
  const Matrix matrix{deviceStarts, deviceColumns, deviceValues, n};
  spmv<<<blocksFor(n * kLanesPerRow, 128), 128>>>(matrix, deviceX, deviceY);

  Verdict verdict("spmv");
  const auto y = deviceY.toHost();
  for (int row = 0; row < n; ++row) {
    double sum = 0;
    for (int i = rowStarts[row]; i < rowStarts[row + 1]; ++i) sum += values[i] * x[columns[i]];
    verdict.near(y[row], sum, 1e-13);
  }
  return verdict.report();
}
