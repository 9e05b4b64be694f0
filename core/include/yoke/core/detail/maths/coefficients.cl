// Constants and polynomials, written by core/src/maths/coefficients.sollya.

#define YOKE_LN_2                                          \
  YOKE_BY_WIDTH(yoke_pair(0x1.62e43p-1F, -0x1.05c61p-29F), \
                yoke_pair(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56))
#define YOKE_LN_10                                          \
  YOKE_BY_WIDTH(yoke_pair(0x1.26bb1cp1F, -0x1.12aabap-25F), \
                yoke_pair(0x1.26bb1bbb55516p1, -0x1.f48ad494ea3e9p-53))
#define YOKE_LOG2_E                                       \
  YOKE_BY_WIDTH(yoke_pair(0x1.715476p0F, 0x1.4ae0cp-26F), \
                yoke_pair(0x1.71547652b82fep0, 0x1.777d0ffda0d24p-56))
#define YOKE_LOG10_E                                         \
  YOKE_BY_WIDTH(yoke_pair(0x1.bcb7b2p-2F, -0x1.5b235ep-27F), \
                yoke_pair(0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57))
#define YOKE_LOG10_2                                        \
  YOKE_BY_WIDTH(yoke_pair(0x1.344136p-2F, -0x1.ec10cp-27F), \
                yoke_pair(0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59))
#define YOKE_TWO_THIRDS                                      \
  YOKE_BY_WIDTH(yoke_pair(0x1.555556p-1F, -0x1.555556p-26F), \
                yoke_pair(0x1.5555555555555p-1, 0x1.5555555555555p-55))
#define YOKE_HALF_PI                                        \
  YOKE_BY_WIDTH(yoke_pair(0x1.921fb6p0F, -0x1.777a5cp-25F), \
                yoke_pair(0x1.921fb54442d18p0, 0x1.1a62633145c07p-54))
#define YOKE_OVER_PI                                       \
  YOKE_BY_WIDTH(yoke_pair(0x1.45f306p-2F, 0x1.b9391p-27F), \
                yoke_pair(0x1.45f306dc9c883p-2, -0x1.6b01ec5417056p-56))
#define YOKE_STIRLING_OFFSET                                 \
  YOKE_BY_WIDTH(yoke_pair(0x1.acfe3ap-2F, -0x1.e6d052p-27F), \
                yoke_pair(0x1.acfe390c97d69p-2, 0x1.3494bc9001442p-56))
#define YOKE_HALF_PI_REST YOKE_BY_WIDTH(-0x1.ee59dap-50F, -0x1.f1976b7ed8fbcp-110)

// The bits of 2/pi, after half a word of zeros.
#undef YOKE_TWO_OVER_PI
#if YOKE_WIDTH == 32
#define YOKE_TWO_OVER_PI {41721U, 2205044292U, 355073063U, 1473377588U, 3720403810U, 2509847619U, 2420244049U}
#else
#define YOKE_TWO_OVER_PI                                                                       \
  {2734261102U,           5639655903442982865U,  17668991058465428889U, 4342473078829310891U,  \
   16049638720540012090U, 4777706639329930986U,  707507269693991708U,   12765918507389040117U, \
   3367360484035293222U,  12997245868218373689U, 9462970964796268427U,  13689016776773900287U, \
   15998360445508325771U, 6488118194924322511U,  2867396270665121638U,  11412097461740092103U, \
   16998257880186960375U, 9967190460855967665U,  2273575677276139590U}
#endif

// (e^x - 1 - x) / x^2, within ln(2) / 2 of 0
YOKE_MATHS yoke_real yoke_exp_series(yoke_real x) {
#if YOKE_WIDTH == 32
  const yoke_real terms[] = {0x1p-1F, 0x1.5554dcp-3F, 0x1.5554e8p-5F, 0x1.120c1ep-7F, 0x1.6d4f2ep-10F};
#else
  const yoke_real terms[] = {0x1.0000000000001p-1, 0x1.5555555555558p-3,  0x1.5555555553cc8p-5,
                             0x1.111111110f851p-7, 0x1.6c16c178b34a6p-10, 0x1.a01a01b02203p-13,
                             0x1.a019b896f51ap-16, 0x1.71ddf5fe58796p-19, 0x1.2891fac6663dcp-22,
                             0x1.af65386a25f39p-26};
#endif
  YOKE_RETURN_POLYNOMIAL(terms, x)
}

// (ln(1 + x) - x) / x^2, where 1 + x is within a factor of the root of 2 of 1
YOKE_MATHS yoke_real yoke_log_series(yoke_real x) {
#if YOKE_WIDTH == 32
  const yoke_real terms[] = {-0x1.fffffep-2F, 0x1.555548p-2F,  -0x1.000222p-2F,
                             0x1.99a7a6p-3F,  -0x1.5487d6p-3F, 0x1.2244bp-3F,
                             -0x1.0bf66ep-3F, 0x1.08a48cp-3F,  -0x1.495bcep-4F};
#else
  const yoke_real terms[] = {-0x1p-1,
                             0x1.5555555555556p-2,
                             -0x1.ffffffffff896p-3,
                             0x1.99999999992afp-3,
                             -0x1.55555555ec4bap-3,
                             0x1.2492492555934p-3,
                             -0x1.ffffff7bf1c01p-4,
                             0x1.c71c70dcc448ep-4,
                             -0x1.9999b56f3f384p-4,
                             0x1.745d57281fa56p-4,
                             -0x1.555225e825646p-4,
                             0x1.3b0a82d428dc6p-4,
                             -0x1.24c5d7f5efaeep-4,
                             0x1.11ce5021fb5bcp-4,
                             -0x1.fcc83fb641c2ep-5,
                             0x1.d0f15bba9c5bfp-5,
                             -0x1.cbeb886c98ff2p-5,
                             0x1.07e3e0353d45dp-4,
                             -0x1.f39e4082c25cbp-5,
                             0x1.c51f7a6104971p-6};
#endif
  YOKE_RETURN_POLYNOMIAL(terms, x)
}

// (2 atanh(s) - 2 s - 2 s^3 / 3) / s^5, in x = s^2, for those numbers' s = x / (2 + x)
YOKE_MATHS yoke_real yoke_atanh_series(yoke_real x) {
#if YOKE_WIDTH == 32
  const yoke_real terms[] = {0x1.9999a4p-2F, 0x1.2479f6p-2F, 0x1.d81564p-3F};
#else
  const yoke_real terms[] = {0x1.999999999999ap-2, 0x1.24924924922fdp-2, 0x1.c71c71c74cc42p-3,
                             0x1.745d173ca3a19p-3, 0x1.3b13a9e564d1bp-3, 0x1.11154bd7c1a4ep-3,
                             0x1.e01a813ddd137p-4, 0x1.da9a90620fddap-4};
#endif
  YOKE_RETURN_POLYNOMIAL(terms, x)
}

// (sin(s) - s) / s^3, in x = s^2, up to pi / 4
YOKE_MATHS yoke_real yoke_sin_series(yoke_real x) {
#if YOKE_WIDTH == 32
  const yoke_real terms[] = {-0x1.555546p-3F, 0x1.110786p-7F, -0x1.995a24p-13F};
#else
  const yoke_real terms[] = {-0x1.5555555555549p-3, 0x1.111111110f8b9p-7,   -0x1.a01a019c1975fp-13,
                             0x1.71de357e510f4p-19, -0x1.ae5e6b2216521p-26, 0x1.5d94557310561p-33};
#endif
  YOKE_RETURN_POLYNOMIAL(terms, x)
}

// (cos(s) - 1 + s^2 / 2) / s^4, likewise
YOKE_MATHS yoke_real yoke_cos_series(yoke_real x) {
#if YOKE_WIDTH == 32
  const yoke_real terms[] = {0x1.55554ap-5F, -0x1.6c0c18p-10F, 0x1.99e0dcp-16F};
#else
  const yoke_real terms[] = {0x1.555555555554cp-5,   -0x1.6c16c16c15259p-10, 0x1.a01a019cc90e4p-16,
                             -0x1.27e4f81bccd0ap-22, 0x1.1ee9f88bfb1e6p-29,  -0x1.8fb5547981e83p-37};
#endif
  YOKE_RETURN_POLYNOMIAL(terms, x)
}

// (asin(s) - s) / s^3, in x = s^2, up to 1 / 2
YOKE_MATHS yoke_real yoke_asin_series(yoke_real x) {
#if YOKE_WIDTH == 32
  const yoke_real terms[] = {0x1.5555cap-3F, 0x1.330176p-4F, 0x1.74885ep-5F, 0x1.8bcab2p-6F, 0x1.59b864p-5F};
#else
  const yoke_real terms[] = {0x1.5555555555387p-3, 0x1.333333336f856p-4, 0x1.6db6db41d6c52p-5,
                             0x1.f1c72c6c2e515p-6, 0x1.6e89ef9801c6bp-6, 0x1.1c6c25d5ab99fp-6,
                             0x1.c6f8a559890f2p-7, 0x1.8ee3996f86143p-7, 0x1.aabcfb99fb26p-8,
                             0x1.40ab686b133cep-6, -0x1.0aea91b43401p-6, 0x1.05cacfcc3c7b9p-5};
#endif
  YOKE_RETURN_POLYNOMIAL(terms, x)
}

// (atan(s) - s) / s^3, in x = s^2, up to tan(pi / 8)
YOKE_MATHS yoke_real yoke_atan_series(yoke_real x) {
#if YOKE_WIDTH == 32
  const yoke_real terms[] = {-0x1.55554ap-2F, 0x1.999202p-3F, -0x1.23bd28p-3F, 0x1.b261a8p-4F,
                             -0x1.f4362cp-5F};
#else
  const yoke_real terms[] = {-0x1.555555555553dp-2, 0x1.9999999995898p-3,  -0x1.24924922aef07p-3,
                             0x1.c71c70e6bd429p-4,  -0x1.745cf8f08f21cp-4, 0x1.3b111a8232b87p-4,
                             -0x1.10ebc7e615081p-4, 0x1.df1028a8cabe3p-5,  -0x1.9cd68378bb6f5p-5,
                             0x1.37dee6f75d1e3p-5,  -0x1.257de1593a464p-6};
#endif
  YOKE_RETURN_POLYNOMIAL(terms, x)
}

// erf(s) / s - 1, in x = s^2, up to 1
YOKE_MATHS yoke_real yoke_erf_series(yoke_real x) {
#if YOKE_WIDTH == 32
  const yoke_real terms[] = {0x1.06eba8p-3F, -0x1.81274p-2F,   0x1.ce2d52p-4F, -0x1.b7fec4p-6F,
                             0x1.542fecp-8F, -0x1.a5197ap-11F, 0x1.4c5cb4p-14F};
#else
  const yoke_real terms[] = {0x1.06eba8214db68p-3,   -0x1.812746b0379b5p-2,  0x1.ce2f21a040b02p-4,
                             -0x1.b82ce311f7069p-6,  0x1.565bccf908894p-8,   -0x1.c02db03ff6859p-11,
                             0x1.f9a2bb4bba0e4p-14,  -0x1.f4ca5bb2856d7p-17, 0x1.b9807f2338879p-20,
                             -0x1.5c0bc3130e1c1p-23, 0x1.d73d744d5602cp-27,  -0x1.ac1a4196deacbp-31};
#endif
  YOKE_RETURN_POLYNOMIAL(terms, x)
}

// ln(erfc(1 + x)), until erf rounds to 1
YOKE_MATHS yoke_real yoke_erf_tail_series(yoke_real x) {
#if YOKE_WIDTH == 32
  const yoke_real terms[] = {-0x1.d97fcp0F,  -0x1.51c9a2p1F,   -0x1.afae04p-1F, -0x1.53d6fap-5F,
                             0x1.4370bcp-7F, -0x1.dbac7ep-10F, 0x1.8004bp-13F};
#else
  const yoke_real terms[] = {-0x1.d97fbf27aa2a1p0,   -0x1.51c9b0006c226p1,   -0x1.afabc11a2aa69p-1,
                             -0x1.5477f09a00cefp-5,  0x1.48c9d388a1443p-7,   -0x1.033f5abdb8f5fp-9,
                             0x1.f1b06cf4eb306p-13,  0x1.b92b6d149dc39p-16,  -0x1.c84ebba4a8af2p-16,
                             0x1.447b0c2bb5fffp-17,  -0x1.1e039757915a6p-19, 0x1.b6787914a77bcp-23,
                             0x1.f4ef1ec08046ap-25,  -0x1.1fbe3e4bb022ep-25, 0x1.259a13aa12da4p-27,
                             -0x1.6bc4fe75791eep-30, 0x1.0751eba42969ep-33,  -0x1.57a3d4490a152p-38};
#endif
  YOKE_RETURN_POLYNOMIAL(terms, x)
}

// (1 + 2 a) e^(a^2) erfc(a) - 1, in x = (a - 2) / (a + 2), for a from 1 / 2 until erfc underflows
YOKE_MATHS yoke_real yoke_erfc_series(yoke_real x) {
#if YOKE_WIDTH == 32
  const yoke_real terms[] = {0x1.1ba038p-2F,   -0x1.7bf594p-4F, -0x1.540752p-3F, 0x1.4ff476p-3F,
                             -0x1.bc4046p-5F,  -0x1.03fe6ep-7F, 0x1.1e8acp-7F,   0x1.dd5c64p-11F,
                             -0x1.6b13b2p-10F, 0x1.6944aep-15F};
#else
  const yoke_real terms[] = {
      0x1.1ba03889de54ep-2,   -0x1.7bf5ec1700634p-4,  -0x1.5407bebf324c3p-3,  0x1.4ffa1e14e28acp-3,
      -0x1.bc2b956192e1cp-5,  -0x1.07423404c3fd1p-7,  0x1.1dd2ec8ee8ef7p-7,   0x1.4d461d6702fe6p-10,
      -0x1.7de5208ba8405p-10, -0x1.dc693fca1baadp-12, 0x1.b0c8893b0ebf6p-13,  0x1.3cc185534fcdcp-13,
      -0x1.95b3df673bdbfp-20, -0x1.319cc2172af4ep-15, -0x1.c445b3dd46665p-17, 0x1.f4cc515a3f32ap-19,
      0x1.5a7513bbe7dc8p-18,  0x1.9121f5b8380e8p-20,  -0x1.2804c95740e95p-21, -0x1.e8811830776a2p-21,
      -0x1.d0dc3fbacf233p-22, 0x1.563e09f658e9fp-22,  0x1.dd822fba11362p-23,  -0x1.e6fb225404fe2p-24};
#endif
  YOKE_RETURN_POLYNOMIAL(terms, x)
}

// Stirling's series over 1 / y, in x = 1 / y^2, for y from 8
YOKE_MATHS yoke_real yoke_stirling_series(yoke_real x) {
#if YOKE_WIDTH == 32
  const yoke_real terms[] = {0x1.555556p-4F, -0x1.6c2a0ap-9F, 0x1.aa862ep-11F};
#else
  const yoke_real terms[] = {0x1.5555555555555p-4,   -0x1.6c16c16c10989p-9, 0x1.a01a015dc6b51p-11,
                             -0x1.381331f4cb68ep-11, 0x1.b920d56485567p-11, -0x1.ee6ac6cf2a1d1p-10,
                             0x1.4668dfc5c86a9p-8};
#endif
  YOKE_RETURN_POLYNOMIAL(terms, x)
}

// lgamma(1 + x) / x + 1 / 2, within 1 / 8 of 0
YOKE_MATHS yoke_real yoke_lgamma_at_1_series(yoke_real x) {
#if YOKE_WIDTH == 32
  const yoke_real terms[] = {-0x1.3c467ep-4F, 0x1.a51a68p-1F, -0x1.9a4d78p-2F, 0x1.150bd2p-2F,
                             -0x1.a88cfp-3F,  0x1.6275eap-3F, -0x1.31ef8ap-3F};
#else
  const yoke_real terms[] = {-0x1.3c467e37db0c8p-4, 0x1.a51a6625307d3p-1,  -0x1.9a4d55beab194p-2,
                             0x1.151322ac7d896p-2,  -0x1.a8b9c17b2f2d4p-3, 0x1.5b40cb1041fdep-3,
                             -0x1.2703a11fd9edfp-3, 0x1.010b36396eeedp-3,  -0x1.c807703308082p-4,
                             0x1.9a02a166e1fap-4,   -0x1.74323a45950a5p-4, 0x1.552114b9af2d4p-4,
                             -0x1.4add18b32627fp-4, 0x1.327854017dbcp-4};
#endif
  YOKE_RETURN_POLYNOMIAL(terms, x)
}

// lgamma(2 + x) / x - 1 / 2, likewise
YOKE_MATHS yoke_real yoke_lgamma_at_2_series(yoke_real x) {
#if YOKE_WIDTH == 32
  const yoke_real terms[] = {-0x1.3c467ep-4F, 0x1.4a34bep-2F, -0x1.13e01cp-4F, 0x1.521daap-6F,
                             -0x1.e4daap-8F};
#else
  const yoke_real terms[] = {-0x1.3c467e37db0c8p-4,  0x1.4a34cc4a60faap-2,  -0x1.13e001a557449p-4,
                             0x1.51322ac7c573fp-6,   -0x1.e404fc23e8dd3p-8, 0x1.7add6f80b0d76p-9,
                             -0x1.38ac572ec29fap-10, 0x1.0b34ced631125p-11, -0x1.d40586ea4a2b1p-13,
                             0x1.a4e3ab95c5397p-14,  -0x1.77f99505c0895p-15};
#endif
  YOKE_RETURN_POLYNOMIAL(terms, x)
}
