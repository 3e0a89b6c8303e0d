#include "common/access/identity.h"

#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <memory>

#include "absl/strings/str_cat.h"
#include "common/access/private_file.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

constexpr size_t kMaxIdentityBytes = 1 << 16;

template <auto kFree>
struct Free {
  void operator()(auto* object) const { kFree(object); }
};
using Buffer = std::unique_ptr<BIO, Free<BIO_free>>;
using Certificate = std::unique_ptr<X509, Free<X509_free>>;
using Extension = std::unique_ptr<X509_EXTENSION, Free<X509_EXTENSION_free>>;
using Key = std::unique_ptr<EVP_PKEY, Free<EVP_PKEY_free>>;

const unsigned char* Bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

// What `write` puts in a buffer.
std::string Written(auto write) {
  const Buffer buffer(BIO_new(BIO_s_mem()));
  write(buffer.get());
  char* data = nullptr;
  const size_t size = BIO_get_mem_data(buffer.get(), &data);
  return {data, size};
}

Identity Encode(EVP_PKEY* key, X509* certificate) {
  return {.key_pem = Written([&](BIO* out) {
            PEM_write_bio_PrivateKey(out, key, nullptr, nullptr, 0, nullptr, nullptr);
          }),
          .certificate = Written([&](BIO* out) { i2d_X509_bio(out, certificate); })};
}

// The certificate travels in every join token, so it holds only what verifiers insist on. It is
// valid at any date, because a rented machine's clock may be wrong.
bool Certify(EVP_PKEY* key, X509* certificate) {
  X509_NAME* name = X509_get_subject_name(certificate);
  const Extension alternative_name(X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name,
                                                       absl::StrCat("DNS:", kServerName).c_str()));
  return alternative_name && X509_set_version(certificate, X509_VERSION_3) &&
         ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1) &&
         X509_NAME_add_entry_by_NID(name, NID_commonName, MBSTRING_ASC, Bytes(kServerName), -1, -1,
                                    0) &&
         X509_set_issuer_name(certificate, name) &&
         ASN1_TIME_set_string_X509(X509_getm_notBefore(certificate), "19700101000000Z") &&
         ASN1_TIME_set_string_X509(X509_getm_notAfter(certificate), "99991231235959Z") &&
         X509_set_pubkey(certificate, key) &&
         X509_add_ext(certificate, alternative_name.get(), -1) &&
         X509_sign(certificate, key, EVP_sha256()) > 0;
}

absl::StatusOr<Identity> Decode(const std::string& pem, const std::filesystem::path& path) {
  const Buffer buffer(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())));
  char no_password[] = "";  // Without one, OpenSSL would prompt for it.
  const Key key(PEM_read_bio_PrivateKey(buffer.get(), nullptr, nullptr, no_password));
  const Certificate certificate(PEM_read_bio_X509(buffer.get(), nullptr, nullptr, no_password));
  if (!key || !certificate || X509_check_private_key(certificate.get(), key.get()) != 1) {
    return absl::DataLossError(absl::StrCat(
        path.string(), " is damaged; restore it, or delete it and hand out the join files again."));
  }
  return Encode(key.get(), certificate.get());
}

}  // namespace

absl::StatusOr<Identity> NewIdentity() {
  const Key key(EVP_EC_gen("P-256"));
  const Certificate certificate(X509_new());
  if (!key || !certificate || !Certify(key.get(), certificate.get())) {
    return absl::InternalError(
        "OpenSSL could not make a P-256 certificate; check the file that OPENSSL_CONF names.");
  }
  return Encode(key.get(), certificate.get());
}

absl::StatusOr<Identity> LoadOrCreateIdentity(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / "identity.pem";
  const absl::StatusOr<std::string> pem = ReadFileStart(path, kMaxIdentityBytes);
  if (pem.ok()) return Decode(*pem, path);
  if (!absl::IsNotFound(pem.status())) return pem.status();
  ASSIGN_OR_RETURN(Identity identity, NewIdentity());
  RETURN_IF_ERROR(WritePrivateFile(path, identity.key_pem + CertificatePem(identity.certificate)));
  return identity;
}

bool IsCertificate(std::string_view der) {
  const unsigned char* next = Bytes(der);
  const Certificate certificate(d2i_X509(nullptr, &next, static_cast<long>(der.size())));
  return certificate && next == Bytes(der) + der.size();
}

std::string CertificatePem(std::string_view der) {
  return Written([&](BIO* out) {
    PEM_write_bio(out, PEM_STRING_X509, "", Bytes(der), static_cast<long>(der.size()));
  });
}

}  // namespace tripfleet
