// Finds planets on their orbits by Newton's method: sine, cosine, division and root in doubles.
#include "example.hpp"

// Solves E - e sin E = M for the eccentric anomaly E.
__host__ __device__ double2 position(double eccentricity, double meanAnomaly) {
  double anomaly = meanAnomaly + eccentricity * sin(meanAnomaly);
  double step;
  do {
    step =
        (anomaly - eccentricity * sin(anomaly) - meanAnomaly) / (1 - eccentricity * cos(anomaly));
    anomaly -= step;
  } while (fabs(step) > 1e-9);
  return make_double2(cos(anomaly) - eccentricity,
                      sqrt(1 - eccentricity * eccentricity) * sin(anomaly));
}

__global__ void locate(const float* eccentricities, const double* anomalies, double2* positions) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  positions[i] = position(eccentricities[i], anomalies[i]);
}

int main() {
  const int n = 1024;
  const auto eccentricities = randomVector<float>(n, 0, 0.8);
  const auto anomalies = randomVector<double>(n, -20, 20);
  DeviceArray<float> deviceEccentricities(eccentricities);
  DeviceArray<double> deviceAnomalies(anomalies);
  DeviceArray<double2> devicePositions(n);
  locate<<<n / 64, 64>>>(deviceEccentricities, deviceAnomalies, devicePositions);

  Verdict verdict("kepler");
  const auto positions = devicePositions.toHost();
  for (int i = 0; i < n; ++i) {
    const double2 expected = position(eccentricities[i], anomalies[i]);
    verdict.near(positions[i].x, expected.x, 1e-12);
    verdict.near(positions[i].y, expected.y, 1e-12);
  }
  return verdict.report();
}
