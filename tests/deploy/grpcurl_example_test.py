"""examples/grpcurl.sh."""

import re

from harness import sha1_tripcode
from recipes import RecipeCase, needs


@needs("grpcurl")
class GrpcurlExampleTest(RecipeCase):
    def test_tour(self):
        output = self.run_example("grpcurl.sh")
        for text in '"SERVING"', "ClientService.WatchJob", "END_REASON_FOUND", '"workers"':
            self.assertIn(text, output)
        hits = re.findall(r'"tripcode": "(.*)",\s*"key": "(.*)"', output)
        self.assertEqual(len(hits), 3)  # Two from WatchJob, and the second again from ListHits.
        self.assertEqual(hits[1], hits[2])
        for tripcode, key in hits:
            self.assertEqual(sha1_tripcode(key), tripcode)
