// The plug-in that links Embree. It only finds what lies along a ray; the rules of Vulkan are in run/cpu/traversal.cpp.

#include <embree4/rtcore.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "embree/abi.h"

namespace sheen::abi {
namespace {

struct Context : RTCRayQueryContext {
  const EmbreeRay* ray;
};

// Scenes are small, and a pool of threads would not survive the fork of a test's worker.
RTCDevice device() {
  static RTCDeviceTy* const only = rtcNewDevice("threads=1");
  return only;
}

void report(RTCRayQueryContext* context, const EmbreeCandidate& candidate) {
  const EmbreeRay& ray = *static_cast<Context*>(context)->ray;
  ray.found(ray.context, &candidate);
}

// Rejects each hit, so that the search goes on.
void on_triangle(const RTCFilterFunctionNArguments* arguments) {
  RTCHitN* hits = arguments->hit;
  for (unsigned count = arguments->N, lane = 0; lane < count; ++lane) {
    if (arguments->valid[lane] == 0) continue;
    arguments->valid[lane] = 0;
    report(arguments->context,
           {arguments->context->instID[0], RTCHitN_geomID(hits, count, lane), RTCHitN_primID(hits, count, lane)});
  }
}

void on_box(const RTCIntersectFunctionNArguments* arguments) {
  if (arguments->valid[0] == 0) return;
  report(arguments->context, {arguments->context->instID[0], arguments->geomID, arguments->primID});
}

// Embree drops a primitive with a coordinate past 1.8e18. The limit here leaves room for an instance to scale it.
void bound_box(const RTCBoundsFunctionArguments* arguments) {
  const float* box = static_cast<const float*>(arguments->geometryUserPtr) + size_t{6} * arguments->primID;
  const auto side = [&](size_t index) { return std::clamp(box[index], -1e15F, 1e15F); };
  *arguments->bounds_o = {side(0), side(1), side(2), 0, side(3), side(4), side(5), 0};
}

RTCGeometry make_boxes(const EmbreeGeometry& source) {
  RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_USER);
  rtcSetGeometryUserPrimitiveCount(geometry, static_cast<unsigned>(source.primitive_count));
  rtcSetGeometryUserData(geometry, const_cast<float*>(source.numbers));
  rtcSetGeometryBoundsFunction(geometry, bound_box, nullptr);
  rtcSetGeometryIntersectFunction(geometry, on_box);
  return geometry;
}

RTCGeometry make_triangles(const EmbreeGeometry& source) {
  RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE);
  const size_t corners = 3 * source.primitive_count;
  void* vertices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, corners);
  auto* indices = static_cast<uint32_t*>(
      rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, source.primitive_count));
  if (vertices != nullptr && indices != nullptr && corners > 0) {
    std::memcpy(vertices, source.numbers, 12 * corners);
    std::iota(indices, indices + corners, 0);
  }
  rtcSetGeometryIntersectFilterFunction(geometry, on_triangle);
  return geometry;
}

template <class Make>
void* build(size_t count, Make make) {
  if (device() == nullptr) return nullptr;
  RTCScene scene = rtcNewScene(device());
  rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
  for (unsigned index = 0; index < count; ++index) {
    RTCGeometry geometry = make(index);
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(scene, geometry, index);
    rtcReleaseGeometry(geometry);
  }
  rtcCommitScene(scene);
  if (rtcGetDeviceError(device()) == RTC_ERROR_NONE) return scene;
  rtcReleaseScene(scene);
  return nullptr;
}

void* build_model(const EmbreeGeometry* geometries, size_t count) noexcept {
  return build(count, [&](size_t index) {
    return geometries[index].is_boxes ? make_boxes(geometries[index]) : make_triangles(geometries[index]);
  });
}

void* build_scene(const EmbreeInstance* instances, size_t count) noexcept {
  return build(count, [&](size_t index) {
    RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_INSTANCE);
    rtcSetGeometryInstancedScene(geometry, static_cast<RTCScene>(instances[index].model));
    rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, instances[index].transform);
    return geometry;
  });
}

void release(void* scene) noexcept { rtcReleaseScene(static_cast<RTCScene>(scene)); }

void find_candidates(void* scene, const EmbreeRay* ray) noexcept {
  Context context;
  rtcInitRayQueryContext(&context);
  context.ray = ray;
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.context = &context;
  const float* from = ray->origin;
  const float* along = ray->direction;
  // Embree may miss what lies at the very ends of a ray.
  const float t_min = ray->t_min * 0.999F;
  const float t_max = ray->t_max * 1.001F;
  RTCRayHit query{.ray = {from[0], from[1], from[2], t_min, along[0], along[1], along[2], 0, t_max, ~0U}};
  query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
  rtcIntersect1(static_cast<RTCScene>(scene), &query, &arguments);
}

}  // namespace

const Embree sheen_embree{build_model, build_scene, release, find_candidates};

}  // namespace sheen::abi
