<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-boids-recording">
    <comment>Boids recording</comment>
    <icon name="boids-viewer"/>
    <glob pattern="*.boids"/>
    <magic><match type="string" offset="0" value="\211Boids\r\n"/></magic>
  </mime-type>
</mime-info>
