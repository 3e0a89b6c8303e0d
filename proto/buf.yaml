version: v2
lint:
  use:
    - STANDARD
    - COMMENT_ENUM
    - COMMENT_MESSAGE
    - COMMENT_RPC
    - COMMENT_SERVICE
  # The gRPC project chose these names.
  ignore:
    - grpc/health/v1
breaking:
  use:
    - WIRE_JSON
