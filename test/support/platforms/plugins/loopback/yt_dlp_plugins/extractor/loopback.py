"""Sends every request of yt-dlp to the tests' server, as ORIGIN/host/path. The extractors stay as they are."""

import os
from urllib.parse import urlsplit

from yt_dlp import YoutubeDL
from yt_dlp.networking import Request

ORIGIN = os.environ['PLATFORMS_ORIGIN']
_urlopen = YoutubeDL.urlopen


def urlopen(self, request):
    request = Request(request) if isinstance(request, str) else request.copy()
    url = urlsplit(request.url)
    # The jar picks cookies by host, so ask it before the host changes.
    if cookies := self.cookiejar.get_cookie_header(request.url):
        request.headers['Cookie'] = cookies
    request.url = f'{ORIGIN}/{url.netloc}{url.path or "/"}?{url.query}'
    request.extensions.pop('impersonate', None)
    response = _urlopen(self, request)
    response.url = response.url.replace(f'{ORIGIN}/', 'https://', 1)
    return response


YoutubeDL.urlopen = urlopen
