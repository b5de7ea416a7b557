<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="tiles" tilewidth="20" tileheight="20" tilecount="24" columns="8">
 <image source="tiles.png" width="160" height="60"/>
 <tile id="9">
  <properties>
   <property name="debris.impulse" type="float" value="250"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="20" height="10"/>
  </objectgroup>
 </tile>
 <tile id="11">
  <objectgroup draworder="index">
   <object id="1" x="0" y="20">
    <polygon points="0,0 20,-20 20,0"/>
   </object>
  </objectgroup>
 </tile>
</tileset>
