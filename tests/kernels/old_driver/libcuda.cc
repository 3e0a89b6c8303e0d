// As much of an NVIDIA driver as the CUDA runtime looks at before it finds that one too old.
extern "C" int cuDriverGetVersion(int* version) {
  *version = 11040;
  return 0;
}
