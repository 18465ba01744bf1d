<?xml version="1.0" encoding="UTF-8"?>
<!-- The messages of version 2 of COSMIC's protocol, in their order on the wire. nisse reads only "state". -->
<protocol name="cosmic_toplevel_info_unstable_v1">
  <interface name="zcosmic_toplevel_info_v1" version="2">
    <request name="stop"/>
    <request name="get_cosmic_toplevel" since="2">
      <arg name="id" type="new_id" interface="zcosmic_toplevel_handle_v1"/>
      <arg name="window" type="object" interface="ext_foreign_toplevel_handle_v1"/>
    </request>
    <event name="toplevel"><arg name="id" type="new_id" interface="zcosmic_toplevel_handle_v1"/></event>
    <event name="finished"/>
    <event name="done" since="2"/>
  </interface>
  <interface name="zcosmic_toplevel_handle_v1" version="2">
    <request name="destroy" type="destructor"/>
    <event name="closed"/>
    <event name="done"/>
    <event name="title"><arg name="text" type="string"/></event>
    <event name="app_id"><arg name="text" type="string"/></event>
    <event name="output_enter"><arg name="output" type="object" interface="wl_output"/></event>
    <event name="output_leave"><arg name="output" type="object" interface="wl_output"/></event>
    <!-- These and the outputs are sent only to a client that has bound such objects, so any interface will do. -->
    <event name="workspace_enter"><arg name="workspace" type="object" interface="wl_output"/></event>
    <event name="workspace_leave"><arg name="workspace" type="object" interface="wl_output"/></event>
    <event name="state"><arg name="flags" type="array"/></event>
    <event name="geometry" since="2">
      <arg name="output" type="object" interface="wl_output"/>
      <arg name="x" type="int"/>
      <arg name="y" type="int"/>
      <arg name="width" type="int"/>
      <arg name="height" type="int"/>
    </event>
  </interface>
</protocol>
