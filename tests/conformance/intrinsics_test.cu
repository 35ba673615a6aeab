#include <algorithm>
#include <cfloat>
#include <climits>

#include "device_test.cuh"

namespace {

using conformance::in;

DEVICE_TEST(Bits, AreCountedFoundAndReversed) {
  SAME(__popc(in(0xf0f1U)), 9);
  SAME(__popcll(in(~0ULL)), 64);
  SAME(static_cast<int>(__clz(in(0))), 32);
  SAME(static_cast<int>(__clz(in(1))), 31);
  SAME(static_cast<int>(__clzll(in(0LL))), 64);
  SAME(__ffs(in(0)), 0);
  SAME(__ffs(in(INT_MIN)), 32);
  SAME(__ffsll(in(1LL << 40)), 41);
  SAME(__brev(in(0x12345678U)), 0x1e6a2c48U);
  SAME(__brevll(in(6ULL)), 0x6000000000000000ULL);
  SAME(__fns(in(0xaaaaaaaaU), 3, 1), 3U);
  SAME(__fns(in(0xaaaaaaaaU), 2, 2), 5U);
  SAME(__fns(in(0xaaaaaaaaU), 2, -1), 1U);
  SAME(__fns(in(0xaaaaaaaaU), 2, 0), ~0U);
  SAME(__fns(in(1U), 0, 2), ~0U);
}

DEVICE_TEST(Bits, MoveBetweenWords) {
  SAME(__byte_perm(in(0x33221100U), 0x77665544U, in(0x0527U)), 0x00552277U);
  SAME(__funnelshift_l(in(0x89abcdefU), 0x01234567U, in(36U)), 0x12345678U);
  SAME(__funnelshift_lc(in(0x89abcdefU), 0x01234567U, in(36U)), 0x89abcdefU);
  SAME(__funnelshift_r(in(0x89abcdefU), 0x01234567U, in(36U)), 0x789abcdeU);
  SAME(__funnelshift_rc(in(0x89abcdefU), 0x01234567U, in(36U)), 0x01234567U);
  SAME(__float_as_uint(in(-2.0F)), 0xc0000000U);
  SAME(__int_as_float(in(0x3f800000)), 1.0F);
  SAME(__double_as_longlong(in(2.0)), 1LL << 62);
  SAME(__double2hiint(in(1.0)), 0x3ff00000);
  SAME(__hiloint2double(in(0x3ff00000), 1), 1 + DBL_EPSILON);
}

DEVICE_TEST(Integers, MultiplyAndAverageWithoutOverflow) {
  SAME(__mul24(in(0x1ffffff), 5), -5);
  SAME(__umul24(in(0x1000002U), 5U), 10U);
  SAME(__mulhi(in(-1), 1), -1);
  SAME(__umulhi(in(~0U), ~0U), ~0U - 1);
  SAME(__mul64hi(in(LLONG_MIN), 4LL), -2LL);
  SAME(__umul64hi(in(1ULL << 63), 6ULL), 3ULL);
  SAME(__sad(in(-3), 4, 10U), 17U);
  SAME(__usad(in(1U), ~0U, 1U), ~0U);
  SAME(__rhadd(in(INT_MAX), INT_MAX - 1), INT_MAX);
  SAME(__uhadd(in(~0U), ~0U - 1), ~0U - 1);
  SAME(__urhadd(in(1U), 2U), 2U);
  SAME(__dp4a(in(0x01ff0203), 0x02020202, 100), 110);
  SAME(__dp4a(in(0x01ff0203U), 0x02020202U, 100U), 622U);
  SAME(__dp2a_lo(in(make_short2(-3, 10)), make_char4(1, 2, 3, 4), 0), 17);
  SAME(__dp2a_hi(in(make_short2(-3, 10)), make_char4(1, 2, 3, 4), 0), 31);
}

DEVICE_TEST(Conversions, ToIntegersRoundAndSaturate) {
  SAME(__float2int_rn(in(2.5F)), 2);
  SAME(__float2int_rn(in(3.5F)), 4);
  SAME(__float2int_rz(in(-2.7F)), -2);
  SAME(__float2int_ru(in(2.1F)), 3);
  SAME(__float2int_rd(in(-2.1F)), -3);
  SAME(__float2int_rn(in(3e9F)), INT_MAX);
  SAME(__float2int_rz(in(-INFINITY)), INT_MIN);
  SAME(__float2uint_rd(in(-0.5F)), 0U);
  SAME(__float2ull_rz(in(1e30F)), ULLONG_MAX);
  SAME(__double2uint_ru(in(4294967294.5)), UINT_MAX);
  SAME(__double2ll_rn(in(-1e300)), LLONG_MIN);
  SAME(__float2int_rn(in(NAN)), 0);
  SAME(__float2ll_rn(in(NAN)), LLONG_MIN);
  SAME(__double2int_rn(in(double{NAN})), INT_MIN);
}

DEVICE_TEST(Conversions, ToFloatsRound) {
  SAME(__int2float_rn(in(16777217)), 16777216.0F);
  SAME(__int2float_ru(in(16777217)), 16777218.0F);
  SAME(__int2float_rd(in(-16777217)), -16777218.0F);
  SAME(__int2float_rz(in(-16777219)), -16777218.0F);
  SAME(__ull2float_rz(in(~0ULL)), 0x1.fffffep63F);
  SAME(__ull2double_rd(in(0ULL)), 0.0);
  SAME(__ll2double_ru(in((1LL << 53) + 1)), 0x1p53 + 2);
  SAME(__double2float_rz(in(1e300)), FLT_MAX);
  SAME(__double2float_ru(in(1e-300)), 0x1p-149F);
}

DEVICE_TEST(Arithmetic, RoundsAsItsNameSays) {
  SAME(__fadd_ru(in(1.0F), 1e-20F), 1 + FLT_EPSILON);
  SAME(__fadd_rn(in(1.0F), 1e-20F), 1.0F);
  SAME(__fsub_rz(in(1.0F), 1e-20F), 1 - FLT_EPSILON / 2);
  SAME(__fsub_rd(in(1.0F), in(1.0F)), -0.0F);
  SAME(__fmul_rz(in(FLT_MAX), 2.0F), FLT_MAX);
  SAME(__fdiv_rd(in(1.0F), 3.0F), 0x1.555554p-2F);
  SAME(__frcp_ru(in(3.0F)), 0x1.555556p-2F);
  SAME(__fsqrt_ru(in(2.0F)), 0x1.6a09e8p0F);
  SAME(__frsqrt_rn(in(4.0F)), 0.5F);
  SAME(__fmaf_ru(in(1e-20F), 1e-20F, 1.0F), 1 + FLT_EPSILON);
  SAME(__dadd_ru(in(1.0), 1e-200), 1 + DBL_EPSILON);
  SAME(__dsqrt_rd(in(2.0)), 0x1.6a09e667f3bccp0);
  SAME(__fma_rd(in(-1e-200), 1e-200, 1.0), 1 - DBL_EPSILON / 2);
  SAME(__fmul_rn(in(4097.0F), 4097.0F) - in(16785408.0F), 0.0F);
}

DEVICE_TEST(Math, FastFormsHaveTheirEdges) {
  CLOSE(__expf(in(1.0F)), M_E, 1e-5);
  CLOSE(__logf(in(10.0F)), M_LN10, 1e-5);
  CLOSE(__sinf(in(1.0F)), 0.8414709848, 1e-5);
  CLOSE(__powf(in(2.0F), in(10.0F)), 1024, 1e-5);
  SAME(__powf(in(-2.0F), in(2.0F)), NAN);
  CLOSE(__fdividef(in(1.0F), in(4.0F)), 0.25, 1e-6);
  SAME(__fdividef(in(1e38F), in(2e38F)), 0.0F);
  SAME(__saturatef(in(1.5F)), 1.0F);
  SAME(__saturatef(in(-1.5F)), 0.0F);
  SAME(__saturatef(in(NAN)), 0.0F);
}

DEVICE_TEST(Math, HasCudasAdditionsToLibm) {
  SAME(rsqrtf(in(0.0F)), INFINITY);
  CLOSE(rcbrt(in(-8.0)), -0.5, 1e-15);
  SAME(sinpi(in(3.0)) == 0 && cospif(in(2.5F)) == 0, true);
  CLOSE(sinpi(in(1e9 + 1.25)), -M_SQRT1_2, 1e-15);
  CLOSE(norm3df(in(2e30F), 3e30F, 6e30F), 7e30, 1e-6);
  CLOSE(rnorm4d(in(1.0), 1.0, 1.0, 1.0), 0.5, 1e-15);
  CLOSE(rhypot(in(3.0), 4.0), 0.2, 1e-15);
  CLOSE(erfinv(in(0.5)), 0.47693627620446987, 1e-14);
  CLOSE(erf(erfinv(in(-0.999))), -0.999, 1e-14);
  CLOSE(erfc(erfcinv(in(1e-300))), 1e-300, 1e-11);
  SAME(erfinvf(in(1.0F)), INFINITY);
  SAME(erfinvf(in(1.5F)), NAN);
  CLOSE(erfcx(in(1.0)), 0.427583576155807, 1e-14);
  CLOSE(erfcx(in(100.0)), 0.005641613782989433, 1e-14);
  CLOSE(normcdf(in(1.0)), 0.8413447460685429, 1e-14);
  CLOSE(normcdfinv(in(0.975)), 1.959963984540054, 1e-14);
  CLOSE(cyl_bessel_i0(in(1.0)), 1.2660658777520084, 1e-14);
  CLOSE(cyl_bessel_i1(in(-1.0)), -0.565159103992485, 1e-14);
}

DEVICE_TEST(Math, OverloadsKeepFloatsFloats) {
  SAME(sqrt(in(4.0F)), 2.0F);
  SAME(abs(in(-1.5F)), 1.5F);
  SAME(sizeof(rsqrt(in(1.0F))) + sizeof(exp10(in(1.0F))), 2 * sizeof(float));
  SAME(isnan(in(NAN)) && isinf(in(INFINITY)) && isfinite(in(1.0)), true);
  float sine = 1;
  float cosine = 0;
  sincos(in(0.0F), &sine, &cosine);
  SAME(cosine - sine, 1.0F);
}

DEVICE_TEST(Math, MinAndMaxMixTypesAndSkipNan) {
  SAME(min(in(-1), 1U), 1U);
  SAME(max(in(-1LL), 1ULL), ULLONG_MAX);
  SAME(max(in(1.0F), 2.0), 2.0);
  SAME(min(in(short{3}), 4), 3);
  SAME(umin(in(3U), 4U), 3U);
  using namespace std;
  SAME(min(in(NAN), 1.0F), 1.0F);
}

__global__ void copy_with_hints(float4* to, const float4* from, double* scalar) {
  __stwt(to, __ldg(from));
  __stwt(to + 1, __ldcv(from + 1));
  __stwt(scalar, __ldcs(scalar) + __ldcg(&from->w) + __ldg(&from->z));
}

TEST(CacheHints, LoadAndStore) {
  const conformance::device_array<float4> from({make_float4(1, 2, 3, 4), make_float4(5, 6, 7, 8)});
  const conformance::device_array<float4> to(2);
  const conformance::device_array<double> scalar(1);
  copy_with_hints<<<1, 1>>>(to.data(), from.data(), scalar.data());
  EXPECT_EQ(to.read()[0].z, 3);
  EXPECT_EQ(to.read()[1].w, 8);
  EXPECT_EQ(scalar.read()[0], 7);
}

DEVICE_TEST(CLibrary, PrintfReturnsItsNumberOfArguments) {
  SAME(printf("%s %5.1f%% of %d\n", "printed", in(99.0), 3), 3);
  SAME(printf("printed with no arguments\n"), 0);
}

DEVICE_TEST(CLibrary, ClocksAdvance) {
  const long long start = clock64();
  const clock_t first = clock();
  while (clock64() - start < 100'000) continue;
  SAME(clock() != first, true);
}

}  // namespace
