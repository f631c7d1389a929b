// Draws a triangle with a red, a green and a blue corner, prints it, and checks every pixel. The
// same packet serves a chip in immediate mode and one with tiles.
#include <stddef.h>

#include "firmware/board/gpu.h"
#include "firmware/programs/check.h"

// `warploom firmware` makes it from triangle.vert and triangle.frag.
extern const WlShaderImage triangleShaders;

enum { WIDTH = 64, HEIGHT = 32 };  // whole blocks, so the surface has no pixel to spare
enum { SCRATCH_BYTES = 1 << 20 };  // ample for the depths, or for the tiles' lists
enum {
  PROGRAM_ADDRESS = 0x10000000,
  VERTEX_ADDRESS = 0x20000000,
  DRAW_ADDRESS = 0x30000000,
  IMAGE_ADDRESS = 0x40000000,
  SCRATCH_ADDRESS = 0x50000000,
};
static const uint32_t kBackground = 0xff202020;

typedef struct Vertex {
  float position[2];
  float colour[3];
} Vertex;

// Anticlockwise, and such that no pixel's centre lies on an edge.
static const Vertex kCorners[3] = {
    {{4, 2}, {1, 0, 0}}, {{59, 8}, {0, 1, 0}}, {{24, 28}, {0, 0, 1}}};

static BoardGpu gpu;
static WlDevice device;
static WlProgram program;
static WlBuffer vertexBuffer, drawBuffer, imageBuffer, scratchBuffer;
static uint32_t surface[WIDTH * HEIGHT];

static void uploadDraw(void) {
  CHECK(wlAllocate(&device, &vertexBuffer, VERTEX_ADDRESS, sizeof kCorners) == WL_OK);
  CHECK(wlUpload(&device, VERTEX_ADDRESS, kCorners, sizeof kCorners) == WL_OK);

  const float size[2] = {WIDTH, HEIGHT};
  CHECK_LOADER(&program, wlLoadProgram(&device, &program, &triangleShaders, PROGRAM_ADDRESS));
  CHECK_LOADER(&program, wlSetUniform(&device, &program, "size", size, sizeof size));

  WlDraw draw = {.count = 3,
                 .topology = WL_TRIANGLES,
                 .state = WL_CULL_BACK,
                 .depthCompare = WL_ALWAYS,
                 .colourMask = 0xf};
  const uint64_t positions = VERTEX_ADDRESS + offsetof(Vertex, position);
  const uint64_t colours = VERTEX_ADDRESS + offsetof(Vertex, colour);
  CHECK_LOADER(&program, wlUseProgram(&program, &draw));
  CHECK_LOADER(&program, wlBindInput(&program, &draw, "position", positions, sizeof(Vertex), 2));
  CHECK_LOADER(&program, wlBindInput(&program, &draw, "colour", colours, sizeof(Vertex), 3));
  CHECK(wlAllocate(&device, &drawBuffer, DRAW_ADDRESS, sizeof draw) == WL_OK);
  CHECK(wlUpload(&device, DRAW_ADDRESS, &draw, sizeof draw) == WL_OK);
}

static void renderFrame(void) {
  CHECK(wlAllocate(&device, &imageBuffer, IMAGE_ADDRESS, sizeof surface) == WL_OK);
  CHECK(wlAllocate(&device, &scratchBuffer, SCRATCH_ADDRESS, SCRATCH_BYTES) == WL_OK);
  const WlRenderPacket frame = {.draws = DRAW_ADDRESS,
                                .drawCount = 1,
                                .image = IMAGE_ADDRESS,
                                .scratch = SCRATCH_ADDRESS,
                                .scratchBytes = SCRATCH_BYTES,
                                .localBytes = triangleShaders.localBytes,
                                .width = WIDTH,
                                .height = HEIGHT,
                                .samples = 1,
                                .clearColour = kBackground};
  const uint64_t start = boardMicroseconds();
  CHECK(wlRender(&device, &frame) == WL_OK);
  CHECK(wlFinish(&device) == WL_OK);
  printf("drawn after %" PRIu64 " us\n", boardMicroseconds() - start);
  CHECK(wlDownload(&device, surface, IMAGE_ADDRESS, sizeof surface) == WL_OK);
}

static uint32_t pixelAt(int x, int y) {
  return surface[wlSurfaceOffset(WIDTH, (uint32_t)x, (uint32_t)y) / sizeof *surface];
}

static int channelOf(uint32_t pixel, int channel) {
  return (int)(pixel >> 8 * channel & 0xff);
}

// The strongest channel's letter, as a capital where it has more than two thirds.
static char letterOf(uint32_t pixel) {
  if (pixel == kBackground) return '.';
  int best = 0;
  for (int i = 1; i < 3; ++i) {
    if (channelOf(pixel, i) > channelOf(pixel, best)) best = i;
  }
  return (channelOf(pixel, best) > 170 ? "RGB" : "rgb")[best];
}

static void printPicture(void) {
  for (int y = HEIGHT - 1; y >= 0; --y) {
    for (int x = 0; x < WIDTH; ++x) putchar(letterOf(pixelAt(x, y)));
    putchar('\n');
  }
}

// Four times the signed area between a pixel's centre and the edge opposite a corner.
static int weightOf(int corner, int x, int y) {
  const float* from = kCorners[(corner + 1) % 3].position;
  const float* to = kCorners[(corner + 2) % 3].position;
  const int fromX = (int)from[0], fromY = (int)from[1];
  return ((int)to[0] - fromX) * (2 * (y - fromY) + 1) -
         ((int)to[1] - fromY) * (2 * (x - fromX) + 1);
}

// Returns whether the triangle covers it.
static bool checkPixel(int x, int y) {
  const uint32_t pixel = pixelAt(x, y);
  const int weights[3] = {weightOf(0, x, y), weightOf(1, x, y), weightOf(2, x, y)};
  if (weights[0] < 0 || weights[1] < 0 || weights[2] < 0) {
    CHECK(pixel == kBackground);
    return false;
  }
  // Each channel is within one step of its corner's share.
  const int whole = weights[0] + weights[1] + weights[2];
  for (int i = 0; i < 3; ++i) CHECK(abs(channelOf(pixel, i) * whole - 255 * weights[i]) <= whole);
  CHECK(channelOf(pixel, 3) == 255);
  return true;
}

int main(void) {
  CHECK(boardFindGpu(&gpu));
  const WlPlatform platform = boardPlatform(&gpu);
  CHECK(wlOpen(&device, &platform) == WL_OK);
  uploadDraw();
  renderFrame();
  printPicture();

  int covered = 0;
  for (int y = 0; y < HEIGHT; ++y) {
    for (int x = 0; x < WIDTH; ++x) covered += checkPixel(x, y);
  }
  printf("all %d pixels are right, and %d are the triangle's\n", WIDTH * HEIGHT, covered);
  return pass();
}
